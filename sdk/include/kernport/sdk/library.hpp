// Opens a vendor's library at run time, and binds its functions from one table:
//
//   struct Driver : sdk::Symbols {
//     KERNPORT_SYMBOL(vendorInit);
//     KERNPORT_SYMBOL(vendorLaunch);
//   };
//   KERNPORT_LET(driver, sdk::load_symbols<Driver>("libvendor.so.1"));
//   driver.vendorInit(0);
#pragma once

#include <kernport/sdk/types.hpp>

namespace boost::dll {
class shared_library;
}

namespace kernport::sdk {

// For choosing between a vendor's names for its library.
#ifdef _WIN32
inline constexpr bool on_windows = true;
#else
inline constexpr bool on_windows = false;
#endif

// Copies share the library, and the last one closes it.
class Library {
 public:
  // A bare name is looked for where the system looks, never in the current directory.
  [[nodiscard]] static Result<Library> open(const std::string& file);
  // The same, but for the life of the process: few vendors' libraries survive being closed.
  [[nodiscard]] static Result<Library> open_for_good(const std::string& file);

  // Null if there is none.
  [[nodiscard]] void* symbol(const char* name) const;
  [[nodiscard]] std::string location() const;

 private:
  std::shared_ptr<boost::dll::shared_library> library_;
};

// The base of a table of functions.
struct Symbols {
  explicit Symbols(Library opened) : library(std::move(opened)) {}

  Library library;
  const char* missing = nullptr;

  [[nodiscard]] void* bind(const char* name) {
    void* address = library.symbol(name);
    if (address == nullptr) missing = name;
    return address;
  }

  // Null if there is none, and the table loads all the same.
  template <class Function>
  [[nodiscard]] Function bind_optional(const char* name) const {
    return reinterpret_cast<Function>(library.symbol(name));
  }
};

template <class Table>
[[nodiscard]] Result<Table> load_symbols(const std::string& file) {
  KERNPORT_LET(library, Library::open_for_good(file));
  Table table{Symbols(std::move(library))};
  if (table.missing == nullptr) return table;
  return fail(Status::not_found, file + " is too old: it has no " + table.missing);
}

// What `make` returns, computed once and never destroyed, so that it serves during exit too.
template <auto make>
[[nodiscard]] const auto& once() {
  static const auto* const value = new auto(make());
  return *value;
}

}  // namespace kernport::sdk

// A member with the name and type of a function that the vendor's header declares. Where the header
// renames the function to a later version, the member binds that version.
#define KERNPORT_SYMBOL(name) KERNPORT_EXPANDED_SYMBOL(name)
#define KERNPORT_EXPANDED_SYMBOL(name) \
  decltype(&::name) name = reinterpret_cast<decltype(&::name)>(bind(#name))

// The same, but null where the library lacks the function.
#define KERNPORT_OPTIONAL_SYMBOL(name) KERNPORT_EXPANDED_OPTIONAL_SYMBOL(name)
#define KERNPORT_EXPANDED_OPTIONAL_SYMBOL(name) \
  decltype(&::name) name = bind_optional<decltype(&::name)>(#name)
