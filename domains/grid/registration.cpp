// Compiles the domain's expanders, depth-first searchers and breadth-first searches.
#include "searchbench/registry/registration.hpp"

#include "searchbench/domains/grid/heuristic_factories.hpp"

namespace searchbench::grid {

void register_domain(Registry& registry, Plugins plugins) {
  registration::add_plugins(registry, plugins);
}

}  // namespace searchbench::grid
