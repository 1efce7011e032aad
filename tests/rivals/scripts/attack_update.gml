// AT_JAB has no code of its own.
switch (attack) {
    case AT_USPECIAL:
        if (window == 2) vsp = -9;
        break;
    case AT_DSPECIAL:
        if (window == 2 && !special_down) instance_create(x, y, "obj_article1");
        break;
}
