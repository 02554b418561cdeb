/* Leaving no temporary file when the tool is stopped. */
#ifndef MT_CLI_RUN_INTERRUPT_H
#define MT_CLI_RUN_INTERRUPT_H

#include <meshtool/transaction.h>

/* The parent of all the tool's transactions, which Ctrl-C cancels. Call it before any thread
 * starts, so that all of them inherit its signal mask. */
mt_transaction *begin_outputs(void);
void end_outputs(void);

/* For a thread that is about to end the process. Any other that tries to end it waits. */
void abandon_outputs(void);

#endif
