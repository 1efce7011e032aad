set_num_palettes(3);

set_color_profile_slot(0, 0, 200, 100, 40); // Clay - orange
set_color_profile_slot_range(0, 10, 20, 30);

// Slate
set_color_profile_slot(1, 0, 90, 110, 140);

set_color_profile_slot(2, 0, 60, 160, 90);

// Unfinished
set_color_profile_slot(3, 0, 0, 0, 0);
