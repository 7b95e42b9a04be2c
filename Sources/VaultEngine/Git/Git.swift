import VaultCore
import VaultSystem
import VaultText

/// The git work tree that a vault lies in.
package struct Git: Sendable {
    /// A repository's own configuration can name a file monitor, which merely listing the index would run.
    static var command: [String] { ["git", "-c", "core.fsmonitor=false"] }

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

    /// The folder with this work tree's index and HEAD. Nil where variables send git elsewhere.
    var ownFolder: String? {
        guard !variables.isSet("GIT_DIR"), !variables.isSet("GIT_INDEX_FILE") else { return nil }
        let marker = Path.join(root, ".git")
        guard FileStatus(path: marker)?.kind == .regular else { return marker }
        // A linked work tree or a submodule has a file there, which says where the folder is.
        guard let text = Self.text(of: marker), text.hasPrefix("gitdir:") else { return nil }
        return Self.path(String(text.dropFirst("gitdir:".count)).trimmed, from: root)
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

    /// As `run`, for output that is one line.
    func line(_ arguments: [String]) throws -> String? {
        try run(arguments).map { String(decoding: $0.dropLast(), as: UTF8.self) }
    }

    /// How the index lists the vault. Nil where only git can tell.
    func indexListing() -> GitIndex.Listing? {
        guard let ownFolder, let file = try? File.readingIfPresent(Path.join(ownFolder, "index")) else {
            return ownFolder.flatMap { Path.exists(Path.join($0, "index")) ? nil : .absent }
        }
        return (try? file.readAll(limit: 1 << 30)).flatMap { GitIndex.listing(of: trackedPath, in: $0) }
    }

    /// Ours and theirs, while git lists the vault as unmerged.
    func unmergedSides() throws -> [ByteSource] {
        guard indexListing() ?? .unmerged == .unmerged, variables.find(program: "git") != nil,
            let listing = try run(["ls-files", "--unmerged", "-z", "--", name])
        else { return [] }
        var sides: [ByteSource] = []
        for line in listing.split(separator: .nul) {
            let columns = line.split(whereSeparator: \.isASCIISpace).map { String(decoding: $0, as: UTF8.self) }
            guard columns.count > 2, columns[2] != "1" else { continue }
            guard let blob = try run(["cat-file", "blob", columns[1]]) else { throw VaultError.unfinishedGitMerge }
            sides.append(ByteSource(blob))
        }
        return sides
    }

    /// Tells git that its conflict is settled, so call it only once both sides are merged in. Nil if git has none, and
    /// false if it refused.
    package func stageIfUnmerged() throws -> Bool? {
        try unmergedSides().isEmpty ? nil : try run(["add", "--", name]) != nil
    }
}
