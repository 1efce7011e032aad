// Code in attack_update.gml does the work of these.
var attacks = [AT_USPECIAL, AT_DSPECIAL, AT_FSPECIAL, AT_FSPECIAL_2, AT_EXTRA_1];
for (var i = 0; i < array_length(attacks); i++) {
    set_attack_value(attacks[i], AG_CATEGORY, 2);
    set_attack_value(attacks[i], AG_SPRITE, sprite_get("swing"));
    set_attack_value(attacks[i], AG_NUM_WINDOWS, 2);
    set_window_value(attacks[i], 1, AG_WINDOW_LENGTH, 8);
    set_window_value(attacks[i], 2, AG_WINDOW_LENGTH, 20);
}
set_window_value(AT_USPECIAL, 2, AG_WINDOW_TYPE, 7);
set_window_value(AT_DSPECIAL, 2, AG_WINDOW_TYPE, 9);
set_window_value(AT_DSPECIAL, 3, AG_WINDOW_LENGTH, 10);
set_attack_value(AT_EXTRA_1, AG_SPRITE, sprite_get("lost"));

set_hitbox_value(AT_FSPECIAL_2, 1, HG_WINDOW, 2);
set_hitbox_value(AT_FSPECIAL_2, 1, HG_WIDTH, 90);
set_hitbox_value(AT_FSPECIAL_2, 1, HG_HEIGHT, 90);
set_hitbox_value(AT_FSPECIAL_2, 1, HG_DAMAGE, 11);
set_hitbox_value(AT_FSPECIAL_2, 1, HG_BASE_KNOCKBACK, 7);
set_hitbox_value(AT_FSPECIAL_2, 2, HG_WINDOW, 99);
set_hitbox_value(AT_FSPECIAL_2, 2, HG_DAMAGE, 1;
