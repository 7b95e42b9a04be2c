import VaultCore

extension Notice: CustomStringConvertible {
    /// One line for a person. The command line and the library share it.
    package var description: String {
        switch self {
        case .olderRevision(let found, let seen):
            "this is an older copy of the vault: revision \(found), where \(seen) was seen before"
        case .olderSections(let folders):
            "this file has an older copy of \(Self.some(of: folders)) than was seen before; `vault merge` a newer file, if you have one"
        case .pastCommitsUnread:
            "some of git's history could not be read, so a value that they saw only there is not listed"
        case .behindRevocation(let hasGrants):
            "this copy is from before a member was removed, demoted or given a new passphrase; the next write "
                + (hasGrants ? "by someone with the whole vault catches up" : "catches up")
        case .caughtUpOnMembers(let gaining):
            "as in another copy seen here, this also lets in \(gaining.withRoles); if that is unwanted, run "
                + "`vault member rm` before you share the file"
        case .revocationNotRemembered:
            "local state cannot be written, so this machine will not remember the removal: "
                + "a write to an older copy would let them read it"
        case .erasedHistory(let name, let count):
            "this erased \(count) earlier \(count == 1 ? "value" : "values") of '\(name)'"
        case .replacedByLocal(let names):
            "using your local \(Self.some(of: names, most: 20)) in place of the shared \(names.count == 1 ? "value" : "values")"
        case .secretAgain(let name):
            "the new value of '\(name)' could be a secret, so it lost the tag \(Metadata.notSecretTag); `vault tag` puts that back"
        case .hiddenByLocal(let name): "on this machine a local entry hides '\(name)'; change that one with --local"
        case .caughtUpOnRevocations(let names):
            "this copy was from before the removal, demotion or new passphrase of \(Self.some(of: names)); this write takes that over"
        case .droppedByMerge(let commit, let count):
            "the commit \(commit.prefix(10)) dropped \(count) \(count == 1 ? "change" : "changes") to the vault; "
                + "`vault git check` lists them, and `vault git repair` puts them back"
        case .fileGoneOnOneSide:
            "one side deleted or moved this file; if it was moved, run `vault --vault NEW merge` on this one before you `git rm` it"
        case .gitWasSetUp: "Git now merges and diffs the vault in this clone, as after `vault git setup`."
        case .gitConvertsLineEnds(let line, let file):
            "git treats the vault as text, which damages it in commits or fresh clones; add this line to \(file) and commit it: \(line)"
        case .keptAside(let path):
            "you may not merge all that changed, so your copy, with any unsynced edits, was kept aside in \(path); "
                + "someone who writes those folders can `vault merge` that file"
        case .madeKeyFile(let path): "made the key \(path); keep a copy, since nothing else opens this vault"
        }
    }

    private static func some(of names: [some CustomStringConvertible], most: Int = 5) -> String {
        names.prefix(most).map { "'\($0)'" }.joined(separator: ", ")
            + (names.count > most ? " and \(names.count - most) more" : "")
    }
}

extension [Member] {
    package var withRoles: String { map { "'\($0.name)' as \($0.access)" }.joined(separator: ", ") }
}
