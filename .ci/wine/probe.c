// Prints what Windows knows of the game's window, for `.ci/platforms` to check.

#include <stdio.h>
#include <windows.h>

int main(void) {
    HWND game = FindWindowA("MINIQUADAPP", "Passframe");
    if (game == NULL) {
        return 1;
    }
    RECT frame;
    RECT client;
    GetWindowRect(game, &frame);
    GetClientRect(game, &client);
    BOOL accepts_files = (GetWindowLongA(game, GWL_EXSTYLE) & WS_EX_ACCEPTFILES) != 0;

    DWORD process_id;
    GetWindowThreadProcessId(game, &process_id);
    // Attaching succeeds only if the game has a console. Output is redirected, so it outlasts this.
    FreeConsole();
    BOOL has_console = AttachConsole(process_id);

    printf("at=%ld,%ld size=%ldx%ld drops=%d console=%d\n", frame.left, frame.top, client.right,
           client.bottom, accepts_files, has_console);
    return 0;
}
