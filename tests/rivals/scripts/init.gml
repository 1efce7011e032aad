user_event(0);

hurtbox_spr = sprite_get("hurtbox");
crouchbox_spr = asset_get("ex_guy_crouch_box");
idle_anim_speed = .125;
dash_anim_speed = .25;

walk_speed = 3;
initial_dash_speed = BASE_SPEED + 1;
initial_dash_time = 12;
dash_speed = BASE_SPEED;
jump_start_time = 5;
jump_speed = 11;
short_hop_speed = 7;
djump_height = 10;
max_djumps = 2;
gravity_speed = .5;
max_fall = 10;
knockback_adj = 0.8;
air_accel = get_synced_var(player);

jump_sound = sound_get("Hop");
glaze = hit_fx_create(sprite_get("glaze"), 12);
