/* What plinth.h promises of everything but vertices and indices. */
#ifndef TESTS_SUPPORT_RECORDS_H
#define TESTS_SUPPORT_RECORDS_H

#include "support/testing.h"

void assert_sound_records(const plinth_scene *scene);
/* For a load with the purpose PL_FOR_FILE_ORDER: what scene/file_order.h promises. */
void assert_file_order(const plinth_scene *scene);
void assert_sound_image(const plinth_image *image);
void assert_sound_error(const plinth_error *error);

#endif
