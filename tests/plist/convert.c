/* plist_convert FROM TO xml|binary loads a plist and writes it again, in the locale of the
 * environment. The exit status is the larder_status. Both paths are absolute. */
#include <larder/plist.h>

#include <locale.h>
#include <stdio.h>
#include <string.h>

enum { WRONG_USAGE = 100 };

int main(int argc, char **argv)
{
    if (argc != 4 || setlocale(LC_NUMERIC, "") == NULL) {
        return WRONG_USAGE;
    }
    const larder_plist_format format =
        strcmp(argv[3], "binary") == 0 ? LARDER_PLIST_BINARY : LARDER_PLIST_XML;
    larder_context *context = NULL;
    plist_t plist = NULL;
    larder_error error;
    larder_status status = larder_open(NULL, &context, &error);
    if (status == LARDER_OK) {
        status = larder_plist_load(context, argv[1], LARDER_PLIST_ANY, &plist, &error);
    }
    if (status == LARDER_OK) {
        status = larder_plist_write(context, argv[2], plist, format, &error);
    }
    if (status == LARDER_OK) {
        printf("%.1f\n", 1.5); /* shows that the locale is in force, and still is */
    } else {
        (void)fprintf(stderr, "%s\n", error.message);
    }
    plist_free(plist);
    larder_close(context);
    return (int)status;
}
