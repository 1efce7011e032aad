attack(AT_NAIR, AG_CATEGORY, 1, AG_HAS_LANDING_LAG, 1, AG_LANDING_LAG, 6);
window(AT_NAIR, 1, AG_WINDOW_LENGTH, 4);
window(AT_NAIR, 2, AG_WINDOW_LENGTH, 24, AG_WINDOW_ANIM_FRAMES, 6);
for (var n = 1; n <= 3; n++) {
    hitbox(AT_NAIR, n, HG_WINDOW_CREATION_FRAME, (n - 1) * 4, HG_HITBOX_GROUP, -1, HG_ANGLE_FLIPPER, n < 3 ? 9 : 6);
}

// A dive, which lands into a second hit.
attack(AT_DAIR, AG_CATEGORY, 2);
window(AT_DAIR, 1, AG_WINDOW_LENGTH, 6, AG_WINDOW_VSPEED_TYPE, 1);
window(AT_DAIR, 2, AG_WINDOW_LENGTH, 4, AG_WINDOW_TYPE, 10, AG_WINDOW_VSPEED_TYPE, 1, AG_WINDOW_VSPEED, 12);
window(AT_DAIR, 3, AG_WINDOW_LENGTH, 16, AG_WINDOW_INVINCIBILITY, 1);
hitbox(AT_DAIR, 1, HG_ANGLE, 270);
hitbox(AT_DAIR, 2, HG_WINDOW, 3, HG_HITBOX_GROUP, 1, HG_SHAPE, 1, HG_GROUNDEDNESS, 1, HG_EFFECT, 1);

#define attack
    set_attack_value(argument0, AG_SPRITE, sprite_get("swing_air"));
    for (var i = 1; i < argument_count; i += 2) set_attack_value(argument0, argument[i], argument[i + 1]);

#define window(name, number)
    for (var i = 2; i < argument_count; i += 2) set_window_value(name, number, argument[i], argument[i + 1]);

#define hitbox(name, number)
    var usual = [HG_WINDOW, 2, HG_LIFETIME, 2, HG_HITBOX_Y, -30, HG_WIDTH, 80, HG_HEIGHT, 80, HG_DAMAGE, 2, HG_ANGLE, 130, HG_BASE_KNOCKBACK, 4, HG_BASE_HITPAUSE, 3];
    for (var i = 0; i < array_length(usual); i += 2) set_hitbox_value(name, number, usual[i], usual[i + 1]);
    for (var i = 2; i < argument_count; i += 2) set_hitbox_value(name, number, argument[i], argument[i + 1]);
