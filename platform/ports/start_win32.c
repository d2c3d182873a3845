/* Where a Windows program starts: it hands main() its arguments in UTF-8. */
#include <float.h>
#include <stdlib.h>
#include <windows.h>

int main(int argc, char **argv);
int wmain(int argc, wchar_t **wide);

/* The arguments last as long as the process. */
static char *narrow(const wchar_t *wide)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *text = malloc((size_t)size);
    if (!text)
        exit(EXIT_FAILURE);
    WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

static UINT code_page_before;

static void restore_code_page(void)
{
    SetConsoleOutputCP(code_page_before);
}

int wmain(int argc, wchar_t **wide)
{
#ifdef __i386__
    _controlfp(_PC_53, _MCW_PC); /* as Windows starts every other thread; MinGW chose 64 bits */
#endif
    code_page_before = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    atexit(restore_code_page);
    char **argv = calloc((size_t)argc + 1, sizeof *argv);
    if (!argv)
        return EXIT_FAILURE;
    for (int i = 0; i < argc; i++)
        argv[i] = narrow(wide[i]);
    return main(argc, argv);
}
