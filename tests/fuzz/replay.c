/* Stands in for libFuzzer: gives the target each file that the command line names. */
#include "fuzz.h"

static void replay(const char *path)
{
    FILE *file = fopen(path, "rb");
    REQUIRE(file && fseek(file, 0, SEEK_END) == 0);
    const size_t size = (size_t)ftell(file);
    rewind(file);
    /* No spare byte, so that AddressSanitizer sees a read past the end. */
    uint8_t *data = malloc(size ? size : 1);
    REQUIRE(data && fread(data, 1, size, file) == size);
    fclose(file);
    LLVMFuzzerTestOneInput(data, size);
    free(data);
}

int main(int count, char **arguments)
{
    for (int i = 1; i < count; i++) {
        printf("%s\n", arguments[i]); /* The last one printed is the one that failed. */
        fflush(stdout);
        replay(arguments[i]);
    }
    return 0;
}
