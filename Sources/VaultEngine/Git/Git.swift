import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// The git work tree that a vault lies in.
package struct Git: Sendable {
    /// A repository's own configuration can name a file monitor, which merely listing the index would run. And in a
    /// partial clone, reading an old commit would go to the network.
    static var command: [String] { ["git", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never"] }

    /// The vault's folder, where every command runs, and its name there.
    let folder: String
    package let name: String
    let root: String
    let variables: Variables

    /// Nil outside a work tree. Finding that out starts no process.
    package init?(file path: String, variables: Variables) {
        let target = (try? Path.resolved(path)) ?? path
        folder = Path.folder(of: target)
        guard let marker = Path.nearest(".git", from: folder) else { return nil }
        name = Path.name(of: target)
        root = Path.folder(of: marker)
        self.variables = variables
    }

    /// The vault's path from the top of the work tree.
    package var trackedPath: String {
        String(decoding: Path.join(folder, name).utf8.dropFirst(root.utf8.count).drop { $0 == .slash }, as: UTF8.self)
    }

    /// The folder with this work tree's index and HEAD.
    var ownFolder: String? {
        if let given = variables["GIT_DIR"] { return try? Path.absolute(given) }
        let marker = Path.join(root, ".git")
        guard FileStatus(path: marker)?.kind == .regular else { return marker }
        // A linked work tree or a submodule has a file there, which says where the folder is.
        guard let text = Self.text(of: marker), text.hasPrefix("gitdir:") else { return nil }
        return Self.path(String(text.dropFirst("gitdir:".count)).trimmed, from: root)
    }

    /// The folder with the configuration, which linked work trees share.
    var commonFolder: String? {
        ownFolder.map { own in
            Self.text(of: Path.join(own, "commondir")).map { Self.path($0.trimmed, from: own) } ?? own
        }
    }

    /// Tells one cut of a shallow clone's history from another. Zero for a whole history.
    var shallowMark: Bytes32 {
        commonFolder.flatMap { Self.text(of: Path.join($0, "shallow")) }.map { Hash.blake2b(Bytes($0.utf8)) } ?? .zero
    }

    /// Git's notes on a rebase that is under way. It deletes them when that ends.
    var rebaseFolder: String? {
        guard let ownFolder else { return nil }
        return ["rebase-merge", "rebase-apply"].map { Path.join(ownFolder, $0) }.first(where: Path.exists)
    }

    /// What git is in the middle of. It tells a merge driver only by naming the heads of a merge in variables.
    var operation: MergeBase.Operation {
        let isMerge =
            variables.itemsWithoutKeys.contains { $0.starts(with: "GITHEAD_".utf8) }
            || ownFolder.map { own in ["MERGE_HEAD", "SQUASH_MSG"].contains { Path.exists(Path.join(own, $0)) } }
                == true
        return isMerge ? .merge : rebaseFolder == nil ? .pick : .rebase
    }

    static func text(of path: String) -> String? {
        (try? File.readingIfPresent(path)?.readAll(limit: 1 << 26)).map { String(decoding: $0, as: UTF8.self) }
    }

    static func path(_ path: String, from folder: String) -> String {
        Path.isAbsolute(path) ? path : Path.join(folder, path)
    }

    /// The output of a git command, or nil if it fails.
    func run(_ arguments: [String], input: Bytes = []) throws -> Bytes? {
        let result = try ChildProcess.run(
            Self.command + ["--literal-pathspecs"] + arguments, variables: variables, input: input, folder: folder,
            outputLimit: 2 << 30)
        return result.succeeded ? result.output : nil
    }

    /// As `run`, for output that is lines of words.
    func rows(_ arguments: [String], input: Bytes = []) throws -> [[String]]? {
        try run(arguments, input: input)?.split(separator: .lineFeed).map { line in
            line.split(separator: .space).map { String(decoding: $0, as: UTF8.self) }
        }
    }

    /// The file at `path`, from the vault's folder, as `revision` has it. Nil where it has none.
    func file(_ path: String, at revision: String) throws -> ByteSource? {
        try run(["cat-file", "blob", "\(revision):./\(path)"]).map(ByteSource.init)
    }

    func commit(_ later: String, descendsFrom earlier: String) throws -> Bool {
        try run(["merge-base", "--is-ancestor", earlier, later]) != nil
    }

    /// As `run`, for output that is one line.
    func line(_ arguments: [String]) throws -> String? {
        try run(arguments).map { String(decoding: $0.dropLast(), as: UTF8.self) }
    }

    /// How the index lists the vault. Nil where only git can tell.
    func indexListing() -> GitIndex.Listing? {
        guard let ownFolder, !variables.isSet("GIT_INDEX_FILE") else { return nil }
        let path = Path.join(ownFolder, "index")
        guard let file = try? File.reading(path) else { return Path.exists(path) ? nil : .absent }
        return (try? file.readAll(limit: 1 << 30)).flatMap { GitIndex.listing(of: trackedPath, in: $0) }
    }

    /// The stages of the index, while git lists the vault as unmerged. A side that deleted the file has none.
    struct Conflict {
        var base: ByteSource?
        var ours: ByteSource?
        var theirs: ByteSource?
    }

    func conflict(listing: GitIndex.Listing?) throws -> Conflict? {
        guard listing ?? .unmerged == .unmerged, variables.find(program: "git") != nil,
            let rows = try run(["ls-files", "--unmerged", "-z", "--", name]), !rows.isEmpty
        else { return nil }
        var conflict = Conflict()
        for row in rows.split(separator: .nul) {
            let columns = row.split(whereSeparator: \.isASCIISpace).map { String(decoding: $0, as: UTF8.self) }
            guard columns.count > 2, let blob = try run(["cat-file", "blob", columns[1]]) else {
                throw VaultError.unfinishedGitMerge
            }
            switch columns[2] {
            case "1": conflict.base = ByteSource(blob)
            case "2": conflict.ours = ByteSource(blob)
            default: conflict.theirs = ByteSource(blob)
            }
        }
        return conflict
    }

    /// Tells git that its conflict is settled, so call it only once both sides are merged in. Nil if git has none, and
    /// false if it refused.
    package func stageIfUnmerged() throws -> Bool? {
        try conflict(listing: indexListing()) == nil ? nil : try run(["add", "--", name]) != nil
    }
}
