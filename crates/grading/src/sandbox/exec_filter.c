// Keeps an answer's files out of the check's own programs.
//
// A check may put the answer's folder on a search path, as in `export LD_LIBRARY_PATH=$PWD/lib`.
// The answer could then leave a library there for the check's `grep` to load, and so pass itself.
//
// The grader preloads this library into the check's shell. A shell starts every program with
// execve, so no way of setting a variable or of calling a program goes around the function below.
// It removes that folder from the search paths. The answer's own programs still get the full paths,
// because shell/confining.sh passes them as arguments.
#define _GNU_SOURCE
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

static const struct SearchPath {
    const char *prefix, *separators;
    // Whether an entry with no slash is a library's name, and not a folder below the current one.
    bool lists_libraries;
} SEARCH_PATHS[] = {{"PATH=", ":", false}, {"LD_LIBRARY_PATH=", ":;", false}, {"LD_PRELOAD=", ": ", true}};

static const char* answer_folder;

// This runs before the shell does, so check.sh cannot change the folder.
__attribute__((constructor)) static void read_answer_folder(void) {
    const char* folder = getenv("BOOTCAMP_ANSWER_FOLDER");
    if (!folder || !(answer_folder = strdup(folder))) abort();
}

// A relative entry is unsafe too, since the check runs in the answer's folder.
static bool is_safe(const char* entry, const struct SearchPath* path) {
    if (entry[0] == '/') return !strstr(entry, answer_folder);
    return path->lists_libraries && !strchr(entry, '/');
}

// Returns NULL if no entry is left, because an empty PATH means the current folder.
static char* with_safe_entries(const char* variable, const struct SearchPath* path) {
    char *entries = strdup(variable + strlen(path->prefix)), *result = malloc(strlen(variable) + 1), *rest;
    if (!entries || !result) abort();
    strcpy(result, path->prefix);
    int kept = 0;
    for (char* entry = strtok_r(entries, path->separators, &rest); entry; entry = strtok_r(NULL, path->separators, &rest)) {
        if (!is_safe(entry, path)) continue;
        if (kept++ > 0) strcat(result, ":");
        strcat(result, entry);
    }
    return kept > 0 ? result : NULL;
}

static char* filtered(char* variable) {
    for (size_t index = 0; index < sizeof SEARCH_PATHS / sizeof *SEARCH_PATHS; index++) {
        const struct SearchPath* path = &SEARCH_PATHS[index];
        if (strncmp(variable, path->prefix, strlen(path->prefix)) == 0) return with_safe_entries(variable, path);
    }
    return variable;
}

// Nothing is freed, because this process is about to be replaced.
int execve(const char* program, char* const arguments[], char* const environment[]) {
    size_t count = 0, kept = 0;
    while (environment[count]) count++;
    char** safe = calloc(count + 1, sizeof *safe);
    if (!safe) abort();
    for (size_t index = 0; index < count; index++) {
        char* variable = filtered(environment[index]);
        if (variable) safe[kept++] = variable;
    }
    return syscall(SYS_execve, program, arguments, safe);
}
