var atk = AT_FSTRONG
var window_num = 1
set_attack_value(atk, AG_SPRITE, sprite_get("swing"))
set_attack_value(atk, AG_HURTBOX_SPRITE, sprite_get("swing_hurt"))
set_attack_value(atk, AG_NUM_WINDOWS, 4)
set_attack_value(atk, AG_STRONG_CHARGE_WINDOW, 1)

set_window_value(atk, window_num++, AG_WINDOW_LENGTH, STARTUP - 4)
set_window_value(atk, window_num++, AG_WINDOW_LENGTH, 4)
set_window_value(atk, window_num, AG_WINDOW_LENGTH, 3)
set_window_value(atk, window_num, AG_WINDOW_ANIM_FRAME_START, 1)
window_num += 1
set_window_value(atk, window_num, AG_WINDOW_LENGTH, get_window_value(atk, 3, AG_WINDOW_LENGTH) * 7)
set_window_value(atk, window_num, AG_WINDOW_ANIM_FRAME_START, 2)
set_window_value(atk, window_num, AG_WINDOW_ANIM_FRAMES, 2)
set_window_value(atk, window_num, AG_WINDOW_HAS_WHIFFLAG, true)

set_num_hitboxes(atk, 2)
for (var n = 1; n <= 2; n++) {
    set_hitbox_value(atk, n, HG_WINDOW, 3)
    set_hitbox_value(atk, n, HG_LIFETIME, n * 2 + 1)
    set_hitbox_value(atk, n, HG_HITBOX_X, 20 * n)
    set_hitbox_value(atk, n, HG_HITBOX_Y, -30)
    set_hitbox_value(atk, n, HG_WIDTH, 40)
    set_hitbox_value(atk, n, HG_HEIGHT, 40)
    set_hitbox_value(atk, n, HG_PRIORITY, n)
    set_hitbox_value(atk, n, HG_DAMAGE, n == 2 ? 14 : 9)
    set_hitbox_value(atk, n, HG_ANGLE, 45)
    set_hitbox_value(atk, n, HG_BASE_KNOCKBACK, 8)
    set_hitbox_value(atk, n, HG_KNOCKBACK_SCALING, 0.55 * n)
    set_hitbox_value(atk, n, HG_BASE_HITPAUSE, 10)
}
set_hitbox_value(atk, 2, HG_HIT_SFX, sound_get("hit"))
set_hitbox_value(atk, 2, HG_VISUAL_EFFECT, glaze)
if (get_player_damage(player) > 100) set_hitbox_value(atk, 2, HG_DAMAGE, 20)

#macro STARTUP 13
