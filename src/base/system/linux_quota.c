/* A container that is given two processors' time still sees all of its host's. The time is a quota
 * for each period, in the files of the process's control group or of one above it. */
#include "base/system/system.h"

#ifdef __linux__

#include "base/path.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define TEXT_SIZE 2048

/* Leaves `text` empty if there is no such file. */
static void read_text(const char *folder, const char *name, char text[TEXT_SIZE]) {
    char path[PL_PATH_CAPACITY];
    int size = snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = size < (int)sizeof path ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    ssize_t got = file >= 0 ? read(file, text, TEXT_SIZE - 1) : 0;
    text[PL_MAX(got, 0)] = '\0';
    if (file >= 0) {
        close(file);
    }
}

/* Version 2 has "150000 100000" or "max 100000" in one file. Version 1 has a file for each number,
 * and -1 for no quota. */
static uint32_t quota_in(const char *folder, bool is_version_1) {
    char text[TEXT_SIZE];
    char *rest = text;
    read_text(folder, is_version_1 ? "cpu.cfs_quota_us" : "cpu.max", text);
    long long quota = strtoll(text, &rest, 10);
    if (quota > 0 && is_version_1) {
        read_text(folder, "cpu.cfs_period_us", text);
        rest = text;
    }
    long long period = strtoll(rest, NULL, 10);
    return quota > 0 && period > 0 ? (uint32_t)PL_MIN((quota - 1) / period + 1, INT32_MAX) : 0;
}

/* Each line is like "4:cpu,cpuacct:/docker/ab12", or "0::/user.slice" in version 2. Returns the
 * group of the line that has `mark`, or NULL. */
static const char *find_group(const char *lines, const char *mark) {
    const char *at = strstr(lines, mark);
    return at ? strstr(at, ":/") : NULL;
}

uint32_t pl_cpu_quota(const char *root) {
    char lines[TEXT_SIZE];
    read_text(root, "proc/self/cgroup", lines);
    const char *group = find_group(lines, ":cpu:");
    group = group ? group : find_group(lines, ":cpu,");
    group = group ? group : find_group(lines, ",cpu:");
    bool is_version_1 = group != NULL;
    group = group ? group : find_group(lines, "0::/");

    char folder[PL_PATH_CAPACITY];
    int top = snprintf(folder, TEXT_SIZE, "%s/sys/fs/cgroup%s", root, is_version_1 ? "/cpu" : "");
    if (!group || top >= TEXT_SIZE) {
        return 0;
    }
    size_t size = strcspn(group + 1, "\n");
    snprintf(folder + top, TEXT_SIZE, "%.*s", size > 1 ? (int)size : 0, group + 1);
    /* A container may see its own group at the top, and none of the folders below. */
    uint32_t least = 0;
    for (char *end = folder + strlen(folder); end; end = strrchr(folder + top, '/')) {
        *end = '\0';
        uint32_t quota = quota_in(folder, is_version_1);
        least = quota > 0 && (least == 0 || quota < least) ? quota : least;
    }
    return least;
}

#endif
