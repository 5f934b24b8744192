#pragma once

#include <string>
#include <vector>

#include "pathground/system/posix.h"

namespace pathground {

/// Changes several files together or not at all.
///
/// New contents are written beside their targets under temporary names, which a journal lists. A commit mark
/// in the journal decides: with it, whoever next opens the map finishes the renames; without it, they delete
/// the temporaries. The journal is also the lock that keeps two bakes of one map apart.
class Transaction {
public:
    /// Waits for any other transaction on the map, or on the folder of maps, and clears up after a dead one.
    /// A folder of maps is made if need be, and so is a map's own folder if `make_parent`.
    Transaction(const Path& subject, bool is_folder, bool make_parent = false);
    /// One that only rehearses stages its files in a temporary folder, takes no lock, and cannot be
    /// committed.
    struct Rehearsal {};
    explicit Transaction(Rehearsal /*tag*/);
    ~Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    /// Makes a folder, which goes again if the transaction does not commit.
    void make_folder(const Path& folder);

    /// Returns an empty file to write `target`'s new contents to. It gets the permissions of `target`, or if
    /// that is new, of `model` if that exists.
    Path stage(const Path& target, const Path& model = {});
    void write(const Path& target, ByteView contents);

    /// Deletes one of a map's sidecars on commit, if it exists.
    void remove(const Path& sidecar);

    void commit();

    /// Each target of a rehearsal, with the file that holds its new contents. That is empty for one that
    /// would go.
    std::vector<std::pair<Path, Path>> changes() const;

    /// Undoes every transaction of this process that has not committed, and stops all others for good.
    /// It is for a process that is about to exit on a signal.
    static void abandon_all();

private:
    struct Staged {
        Path target, temporary;
        std::optional<std::filesystem::perms> permissions;
    };

    void note(char kind, const Path& path);
    void roll_back() noexcept;

    Path journal_path_, rehearsal_folder_;
    std::string token_;
    std::optional<File> folder_lock_, journal_;
    std::vector<Staged> staged_;
    std::vector<Path> made_folders_;
    bool has_changes_ = false, committed_ = false;
};

/// Makes a map, or a folder of maps, safe to read: waits for a bake in progress, and finishes or undoes one
/// that was killed.
void recover(const Path& subject);

}  // namespace pathground
