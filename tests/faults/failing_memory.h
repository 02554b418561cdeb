/* Makes one allocation of the library or of jansson fail, through the linker's --wrap. */
#ifndef TESTS_FAULTS_FAILING_MEMORY_H
#define TESTS_FAULTS_FAILING_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

/* The next allocation is number 0. */
void fail_allocation(size_t number);

/* Returns whether that allocation was reached. */
bool stop_failing(void);

#endif
