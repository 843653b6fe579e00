// jsaw's jobs done with simdjson, the way its manual recommends for speed.
// usage: simdjson_peer validate|minify|pretty|lines FILE
//        simdjson_peer extract FILE POINTER...
//        simdjson_peer --version
#include <fcntl.h>
#include <simdjson.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <string>

using namespace simdjson;

// Maps the file with a spare page behind it, which serves as simdjson's padding.
static std::string_view map_padded(const char *path) {
  int fd = open(path, O_RDONLY);
  struct stat info;
  if (fd < 0 || fstat(fd, &info)) { perror(path); exit(2); }
  void *base = mmap(nullptr, info.st_size + 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mmap(base, info.st_size, PROT_READ, MAP_PRIVATE | MAP_FIXED | MAP_POPULATE, fd, 0);
  return {static_cast<char *>(base), size_t(info.st_size)};
}

static void emit(std::string_view text) { fwrite(text.data(), 1, text.size(), stdout); }

static int extract(std::string_view text, char **pointers, int count) {
  ondemand::parser parser;
  ondemand::document_stream records = parser.iterate_many(text.data(), text.size(), ondemand::DEFAULT_BATCH_SIZE);
  std::string out;
  for (auto record : records) {
    for (int i = 0; i < count; i++) {
      std::string_view raw = "null";
      ondemand::value value;
      if (!record.at_pointer(pointers[i]).get(value)) raw = value.raw_json();
      out.append(raw).push_back(i + 1 < count ? '\t' : '\n');
    }
    if (out.size() > 1 << 16) { emit(out); out.clear(); }
  }
  emit(out);
  return 0;
}

int main(int argc, char **argv) {
  if (argc == 2 && std::string(argv[1]) == "--version") return puts(SIMDJSON_VERSION) < 0;
  if (argc < 3) return 2;
  std::string job = argv[1];
  std::string_view text = map_padded(argv[2]);
  if (job == "extract") return extract(text, argv + 3, argc - 3);
  dom::parser parser;
  if (job == "lines") {
    dom::document_stream records;
    if (parser.parse_many(text.data(), text.size(), dom::DEFAULT_BATCH_SIZE).get(records)) return 1;
    for (auto record : records) if (record.error()) return 1;
    return 0;
  }
  dom::element root;
  if (parser.parse(text.data(), text.size(), false).get(root)) return 1;
  if (job == "pretty") emit(prettify(root));
  if (job == "minify") {
    std::unique_ptr<char[]> out(new char[text.size() + SIMDJSON_PADDING]);
    size_t length = 0;
    if (minify(text.data(), text.size(), out.get(), length)) return 1;
    emit({out.get(), length});
  }
  return 0;
}
