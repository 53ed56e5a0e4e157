// How a stand-in misbehaves is set by STAND_IN, and how many devices it has by STAND_IN_DEVICES.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int mood_is(const char *mood) {
  const char *chosen = getenv("STAND_IN");
  return chosen && !strcmp(chosen, mood);
}

static int device_count(void) {
  const char *count = getenv("STAND_IN_DEVICES");
  return count ? atoi(count) : 2;
}

static void start(void) {
  // Real drivers chatter too, and not always in whole lines.
  printf("the stand-in says \xff");
  fflush(stdout);
  if (mood_is("crash")) raise(SIGABRT);
  if (mood_is("slow")) sleep(3);
  if (mood_is("hang")) {
    FILE *record = fopen(getenv("STAND_IN_PID_FILE"), "a");
    fprintf(record, "%d\n", getpid());
    fclose(record);
    for (;;) pause();
  }
}
