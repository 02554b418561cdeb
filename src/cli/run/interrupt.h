/* Leaving no temporary file when the tool is stopped. */
#ifndef MT_CLI_RUN_INTERRUPT_H
#define MT_CLI_RUN_INTERRUPT_H

#include <meshtool/transaction.h>

/* Returns the parent of all the tool's transactions, or NULL without memory. Ctrl-C, or any
 * signal that ends the process, cancels it first. Call this before any thread starts. */
mt_transaction *begin_outputs(void);
void end_outputs(void);

/* For a thread that is about to end the process. Any other that tries to end it waits. */
void abandon_outputs(void);

#endif
