/* bake HEIGHTS.r32 COLUMNS ROADS.json: conforms a map of floats in memory, and takes the roads out again. */
#include <pathground/pathground.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(int holds, const char* otherwise) {
    if (holds) return;
    fputs(otherwise, stderr);
    exit(1);
}

static void check(pathground_status status) { require(status == PATHGROUND_OK, pathground_last_error()); }

/* With a zero byte after it. */
static char* read_file(const char* path, size_t* size) {
    FILE* file = fopen(path, "rb");
    require(file != NULL && fseek(file, 0, SEEK_END) == 0, "a file cannot be opened");
    *size = (size_t)ftell(file);
    char* bytes = calloc(*size + 1, 1);
    require(bytes != NULL && fseek(file, 0, SEEK_SET) == 0 && fread(bytes, 1, *size, file) == *size,
            "a file cannot be read");
    fclose(file);
    return bytes;
}

int main(int argc, char** argv) {
    require(argc == 4 && atoi(argv[2]) > 0, "usage: bake HEIGHTS.r32 COLUMNS ROADS.json");
    size_t size = 0, roads_size = 0;
    char *heights = read_file(argv[1], &size), *original = read_file(argv[1], &size);
    char* roads = read_file(argv[3], &roads_size);

    pathground_options options = {0};
    options.samples = heights;
    options.cols = atoi(argv[2]);
    options.rows = (int32_t)(size / sizeof(float)) / options.cols;
    pathground_ground* ground = NULL;
    check(pathground_create(&options, &ground));
    check(pathground_conform(ground, roads, NULL));

    const pathground_tile* tiles = NULL;
    size_t count = 0;
    check(pathground_changed_tiles(ground, &tiles, &count));
    printf("rebuild %zu tiles\n", count);
    require(count > 0 && memcmp(heights, original, size) != 0, "nothing was baked");

    /* An editor keeps these bytes with the heights, and opens both again in its next session. */
    check(pathground_save(ground, &options.history, &options.history_size));
    pathground_ground* again = NULL;
    check(pathground_create(&options, &again));
    pathground_destroy(ground);
    check(pathground_restore(again));
    pathground_destroy(again);
    require(memcmp(heights, original, size) == 0, "heights were lost");
    puts("every height is back");

    free(heights);
    free(original);
    free(roads);
    return 0;
}
