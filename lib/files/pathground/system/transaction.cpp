#include "pathground/system/transaction.h"

#include <algorithm>
#include <mutex>
#include <random>
#include <set>

#include "pathground/core/fail.h"
#include "pathground/core/parallel.h"
#include "pathground/core/text.h"
#include "pathground/system/files.h"

// A journal is a series of entries, each ended by a zero byte: "T" and the token in the temporaries' names,
// "S" and a target, "R" and a file to remove, and last "C". Paths are relative, so a moved folder still
// recovers.
namespace pathground {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view journal_suffix = ".pathground-lock";

/// Guards the list of live transactions, and every step that creates or renames their files.
std::recursive_mutex& guard() {
    static auto* mutex = new std::recursive_mutex;  // Never freed: the signal thread may outlive main.
    return *mutex;
}

std::set<Transaction*>& live() {
    static auto* transactions = new std::set<Transaction*>;
    return *transactions;
}

/// A hidden name beside `path`. A long name is cut, to leave room within the file system's limit.
Path hidden_beside(const Path& path, std::string_view suffix) {
    const std::string name = path.filename().string();
    return path.parent_path() /
           fmt::format(".{}{}", name.size() > 180 ? fmt::format("{:x}", hash_of(name)) : name, suffix);
}

Path temporary_for(const Path& target, std::string_view token) {
    return hidden_beside(target, fmt::format(".pathground-{}", token));
}

/// A journal may come with a checkout from anywhere, so it can delete only what lies beside a map.
bool is_sidecar(const Path& path) {
    const std::string name = folded(path.filename().string());
    const auto suffixes = {".restore", ".diff.tif", ".aux.xml", ".ovr", ".aux", ".rrd", ".msk"};
    return std::any_of(suffixes.begin(), suffixes.end(),
                       [&](const char* suffix) { return name.ends_with(suffix); });
}

/// Carries out a committed journal, or deletes the temporaries of one that is not. It can be run again at any
/// point.
void replay(const File& journal, const Path& folder) {
    const Bytes bytes = journal.read_at(0, journal.size());
    std::vector<std::string_view> entries;
    for (std::string_view text = text_of(bytes); text.find('\0') != std::string_view::npos;) {
        entries.push_back(text.substr(0, text.find('\0')));
        text.remove_prefix(entries.back().size() + 1);
    }
    if (entries.empty() || !entries[0].starts_with('T') ||
        entries[0].find_first_not_of("T0123456789abcdef") != std::string_view::npos)
        return;
    const bool is_committed = entries.back() == "C";
    std::set<Path> folders;
    for (const std::string_view entry : entries) {
        if (!entry.starts_with('S') && !entry.starts_with('R')) continue;
        const Path target = (folder / entry.substr(1)).lexically_normal();
        const Path temporary = temporary_for(target, entries[0].substr(1));
        if (!is_committed) {
            fs::remove(temporary);
            continue;
        }
        if (entry.starts_with('S') && fs::exists(temporary)) fs::rename(temporary, target);
        if (entry.starts_with('R') && is_sidecar(target)) fs::remove(target);
        if (fs::exists(target.parent_path())) folders.insert(target.parent_path());
    }
    for (const Path& changed : folders) File::read(changed).sync();
}

/// Locks the journal, and leaves it empty. Its last holder deletes it, so a lock counts only while the name
/// still leads to the locked file.
File take_journal(const Path& path) {
    for (;;) {
        File journal = File::write(path);
        journal.lock(File::Lock::exclusive);
        if (!journal.is_at_its_path()) continue;
        if (journal.size() > 0) {
            replay(journal, path.parent_path());
            journal.truncate(0);
        }
        return journal;
    }
}

void recover_journal(const Path& path) {
    if (!fs::exists(path)) return;
    const File journal = take_journal(path);
    fs::remove(path);
}

std::vector<Path> journals_in(const Path& folder) {
    std::vector<Path> journals;
    for (const auto& entry : fs::directory_iterator(folder))
        if (entry.path().filename().string().ends_with(journal_suffix)) journals.push_back(entry.path());
    return journals;
}

void require_folder_for(const Path& path) {
    if (!fs::is_directory(path.parent_path()))
        fail("{}: there is no folder {} to write it in; make that first", path.string(),
             path.parent_path().string());
}

}  // namespace

void recover(const Path& subject) {
    const Path path = resolved(subject);
    for (const Path& journal : fs::is_directory(path) ? journals_in(path)
                                                      : std::vector{path.parent_path() / journal_suffix,
                                                                    hidden_beside(path, journal_suffix)})
        recover_journal(journal);
}

Transaction::Transaction(const Path& subject, bool is_folder, bool make_parent)
    : token_(fmt::format("{:08x}", std::random_device()())) {
    const Path path = resolved(subject);
    journal_path_ = is_folder ? path / journal_suffix : hidden_beside(path, journal_suffix);
    {
        const std::lock_guard lock(guard());
        live().insert(this);
    }
    try {
        if (is_folder || make_parent) make_folder(journal_path_.parent_path());
        require_folder_for(is_folder ? journal_path_ : path);
        // Bakes of single maps share their folder; a bake of the folder has it alone.
        folder_lock_ = File::read(journal_path_.parent_path());
        folder_lock_->lock(is_folder ? File::Lock::exclusive : File::Lock::shared);
        recover(path);
        File journal = take_journal(journal_path_);
        const std::lock_guard lock(guard());
        journal_ = std::move(journal);
    } catch (...) {
        roll_back();
        throw;
    }
}

Transaction::Transaction(Rehearsal /*tag*/) {
    const std::lock_guard lock(guard());
    std::random_device random;
    do {
        rehearsal_folder_ =
            fs::temp_directory_path() / fmt::format("pathground-{:08x}{:08x}", random(), random());
    } while (!fs::create_directory(rehearsal_folder_));
    fs::permissions(rehearsal_folder_, fs::perms::owner_all);
    made_folders_.push_back(rehearsal_folder_);
    live().insert(this);
}

std::vector<std::pair<Path, Path>> Transaction::changes() const {
    std::vector<std::pair<Path, Path>> all;
    for (const Staged& file : staged_) all.emplace_back(file.target, file.temporary);
    return all;
}

Transaction::~Transaction() { roll_back(); }

void Transaction::make_folder(const Path& folder) {
    if (!rehearsal_folder_.empty()) return;
    const std::lock_guard lock(guard());
    const Path path = resolved(folder);
    const fs::file_status status = fs::status(path);  // Asked once, as another process may be making it too.
    if (fs::is_directory(status)) return;
    if (fs::exists(status))
        fail("{}: this is a file, where a folder is needed; name a folder", folder.string());
    make_folder(path.parent_path());
    if (fs::create_directory(path)) made_folders_.insert(made_folders_.begin(), path);
}

void Transaction::note(char kind, const Path& path) {
    if (!has_changes_) journal_.value().append(bytes_of(fmt::format("T{}{}", token_, '\0')));
    has_changes_ = true;
    const Path relative = path.empty() ? path : path.lexically_relative(journal_path_.parent_path());
    journal_.value().append(bytes_of(fmt::format("{}{}{}", kind, relative.string(), '\0')));
}

Path Transaction::stage(const Path& target, const Path& model) {
    const std::lock_guard lock(guard());
    Staged file{resolved(target)};
    if (!rehearsal_folder_.empty()) {
        file.temporary = rehearsal_folder_ / std::to_string(staged_.size());
        staged_.push_back(file);
        File::write(file.temporary);
        return file.temporary;
    }
    require_folder_for(file.target);
    if (fs::exists(file.target) && !fs::is_regular_file(file.target))
        fail("{}: this is not a regular file; name a file to write", target.string());
    require_writable(target);
    file.temporary = temporary_for(file.target, token_);
    if (fs::exists(file.temporary))
        fail("{}: two outputs have this name; give each its own", target.string());
    if (const Path& existing = fs::exists(file.target) ? file.target : model; fs::exists(existing))
        file.permissions = fs::status(existing).permissions();
    note('S', file.target);
    staged_.push_back(file);
    File::write(file.temporary);
    if (file.permissions)
        fs::permissions(file.temporary, *file.permissions | fs::perms::owner_read | fs::perms::owner_write);
    return file.temporary;
}

void Transaction::write(const Path& target, ByteView contents) {
    File::write(stage(target)).append(contents);
}

void Transaction::remove(const Path& sidecar) {
    const std::lock_guard lock(guard());
    if (!rehearsal_folder_.empty()) {
        if (fs::exists(sidecar)) staged_.push_back({resolved(sidecar)});
        return;
    }
    require_writable(sidecar);
    if (fs::exists(sidecar)) note('R', resolved(fs::absolute(sidecar).parent_path()) / sidecar.filename());
}

void Transaction::commit() {
    if (!has_changes_) return;
    std::set<Path> folders{journal_path_.parent_path()};
    for (const Path& folder : made_folders_) folders.insert(folder.parent_path());
    for (const Staged& file : staged_) folders.insert(file.target.parent_path());
    parallel_for(staged_.size(), [&](size_t i) {
        const File written = File::read(staged_[i].temporary);
        if (staged_[i].permissions) fs::permissions(staged_[i].temporary, *staged_[i].permissions);
        written.sync();
    });
    for (const Path& folder : folders) File::read(folder).sync();

    const std::lock_guard lock(guard());
    note('C', {});
    journal_.value().sync();
    committed_ = true;
    try {
        replay(*journal_, journal_path_.parent_path());
    } catch (const std::exception& error) {
        fail(ErrorCode::system,
             "the new files are written whole, but not all are in place ({}); the next command on the map "
             "finishes that",
             error.what());
    }
    std::error_code ignored;  // The work is done, and the next command clears a journal that stays.
    fs::remove(journal_path_, ignored);
    journal_.reset();
}

void Transaction::roll_back() noexcept {
    const std::lock_guard lock(guard());
    live().erase(this);
    if (committed_) return;
    std::error_code ignored;
    // The journal goes first: it may hold a commit mark, which must never stand beside half of the
    // temporaries.
    if (journal_) fs::remove(journal_path_, ignored);
    for (const Staged& file : staged_) fs::remove(file.temporary, ignored);
    for (const Path& folder : made_folders_) fs::remove(folder, ignored);
}

void Transaction::abandon_all() {
    guard().lock();
    while (!live().empty()) (*live().begin())->roll_back();
}

}  // namespace pathground
