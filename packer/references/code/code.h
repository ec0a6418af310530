/* Reading the files under --code, for the names that the game itself asks for. */
#ifndef LARDER_PACKER_REFERENCES_CODE_CODE_H
#define LARDER_PACKER_REFERENCES_CODE_CODE_H

#include "sources.h"

larder_status read_code(const code_options *options, game_graph *graph, graph_roots *roots,
                        code_facts *facts, larder_error *error);
void code_facts_release(code_facts *facts);

#endif
