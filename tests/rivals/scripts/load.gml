var names = ["idle", "dash", "jump", "crouch", "hurtbox"];
for (var i = 0; i < array_length(names); i++) {
    sprite_change_offset(names[i], 32, 62);
}
sprite_change_offset("swing", 48, 94);
sprite_change_offset("swing_air", 48, 94);
sprite_change_offset("pot", sprite_get_width(sprite_get("pot")) / 2, 8);
set_victory_bg(sprite_get("unused"));
