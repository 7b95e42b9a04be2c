import VaultCore
import VaultSystem
import VaultText

/// The git work tree that a vault lies in.
package struct Git: Sendable {
    /// The vault's folder, where every command runs, and its name there.
    package let folder: String
    package let name: String
    package let root: String
    private let variables: Variables

    /// Nil outside a work tree. Finding that out starts no process.
    package init?(file path: String, variables: Variables) {
        let target = (try? Path.resolved(path)) ?? path
        guard let marker = Path.nearest(".git", from: Path.folder(of: target)) else { return nil }
        (folder, name, root) = (Path.folder(of: target), Path.name(of: target), Path.folder(of: marker))
        self.variables = variables
    }

    /// The output of a git command, or nil if it fails.
    package func run(_ arguments: [String]) throws(VaultError) -> Bytes? {
        // A repository's own configuration can name a file monitor, which merely listing the index would run.
        let command = ["git", "-c", "core.fsmonitor=false", "--literal-pathspecs"] + arguments
        let result = try system(ChildProcess.run(command, variables: variables, folder: folder, outputLimit: 2 << 30))
        return result.succeeded ? result.output : nil
    }

    /// As `run`, for output that is one line.
    package func line(_ arguments: [String]) throws(VaultError) -> String? {
        try run(arguments).map { String(decoding: $0.dropLast(), as: UTF8.self) }
    }

    /// Ours and theirs, while git lists the vault as unmerged.
    package func unmergedSides() throws(VaultError) -> [ByteSource] {
        guard variables.find(program: "git") != nil,
            let listing = try? run(["ls-files", "--unmerged", "-z", "--", name])
        else { return [] }
        var sides: [ByteSource] = []
        for line in listing.split(separator: 0) {
            let columns = line.split(whereSeparator: \.isASCIISpace).map { String(decoding: $0, as: UTF8.self) }
            guard columns.count > 2, columns[2] != "1" else { continue }
            guard let blob = try run(["cat-file", "blob", columns[1]]) else { throw .unfinishedGitMerge }
            sides.append(ByteSource(blob))
        }
        return sides
    }
}
