/* What plinth.h promises of everything but vertices and indices. */
#ifndef TESTS_SUPPORT_RECORDS_H
#define TESTS_SUPPORT_RECORDS_H

#include "support/testing.h"

void assert_sound_records(const plinth_scene *scene);
void assert_sound_image(const plinth_image *image);
void assert_sound_error(const plinth_error *error);

#endif
