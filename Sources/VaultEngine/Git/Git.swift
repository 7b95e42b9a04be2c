import VaultCore
import VaultSystem
import VaultText

/// The git work tree that a vault lies in. Everything is asked of git's own commands, since its files have more forms
/// than anyone else can read rightly.
package struct Git: Sendable {
    /// A repository's own configuration can name a file monitor, which merely listing the index would run.
    static var command: [String] { ["git", "-c", "core.fsmonitor=false"] }

    /// The vault's folder, where every command runs, and its name there.
    let folder: String
    package let name: String
    let root: String
    var variables: Variables
    /// As `NAME=value`, over the repository's configuration.
    var settings: [String] = []

    /// Nil outside a work tree. Finding that out starts no process.
    package init?(file path: String, variables: Variables) {
        let target = (try? Path.resolved(path)) ?? path
        folder = Path.folder(of: target)
        guard let marker = Path.nearest(".git", from: folder) else { return nil }
        name = Path.name(of: target)
        root = Path.folder(of: marker)
        self.variables = variables.withoutGitLocation
    }

    /// For a whole repository, and no one vault in it.
    init(at root: String, variables: Variables) {
        (folder, name, self.root, self.variables) = (root, "", root, variables.withoutGitLocation)
    }

    /// The vault's path from the top of the work tree.
    package var trackedPath: String {
        String(decoding: Path.join(folder, name).utf8.dropFirst(root.utf8.count).drop { $0 == .slash }, as: UTF8.self)
    }

    /// The output of a git command. If it fails, the error has git's reason.
    @discardableResult
    func run(_ arguments: [String], input: [String] = []) throws -> Bytes {
        try result(of: arguments, input: input.flatMap { Bytes($0.utf8) + [.lineFeed] }, allowing: []).output
    }

    /// For a question that git answers with no by exiting 1, which gives nil.
    func ask(_ arguments: [String]) throws -> String? {
        let result = try result(of: arguments, allowing: [1])
        return result.succeeded ? String(decoding: result.output, as: UTF8.self).trimmed : nil
    }

    func lines(_ arguments: [String], input: [String] = []) throws -> [String] {
        try run(arguments, input: input).split(separator: .lineFeed).map { String(decoding: $0, as: UTF8.self) }
    }

    func result(of arguments: [String], input: Bytes = [], allowing statuses: [Int32]) throws -> ChildProcess.Result {
        guard variables.find(program: "git") != nil else { throw GitError.cannotAnswer("git is not on PATH") }
        let result = try ChildProcess.run(
            Self.command + settings.flatMap { ["-c", $0] } + ["--literal-pathspecs"] + arguments, variables: variables,
            input: input, folder: folder, outputLimit: 2 << 30)
        guard !result.succeeded, !statuses.contains(where: { result.ending == .exited($0) }) else { return result }
        let reason = result.errors.columns.joined(separator: " ")
        throw GitError.cannotAnswer(reason.isEmpty ? "it gave no reason" : reason)
    }

    /// Nil where there is no such commit.
    func commit(_ revision: String) throws -> String? {
        try ask(["rev-parse", "--verify", "--quiet", "--end-of-options", revision + "^{commit}"])
    }

    /// The blob at `path`, from the vault's folder, in `commit`. Nil where it has none.
    func blob(_ path: String, in commit: String) throws -> String? {
        let columns = try run(["ls-tree", commit, "--", path]).columns
        return columns.count > 2 && columns[1] == "blob" ? columns[2] : nil
    }

    func content(of blob: String) throws -> ByteSource { ByteSource(try run(["cat-file", "blob", blob])) }

    /// The vault as `commit` has it.
    func file(in commit: String) throws -> ByteSource? { try blob(name, in: commit).map(content) }

    /// Where git keeps each of `names`, whether or not it is there.
    func ownPaths(_ names: [String]) throws -> [String] {
        try lines(["rev-parse"] + names.flatMap { ["--git-path", $0] }).map {
            Path.isAbsolute($0) ? $0 : Path.join(folder, $0)
        }
    }
}

extension Variables {
    /// A hook or an alias gets variables that say where its repository is, and they are right only in its own folder.
    var withoutGitLocation: Variables {
        let names = ["GIT_DIR=", "GIT_WORK_TREE=", "GIT_COMMON_DIR=", "GIT_INDEX_FILE=", "GIT_PREFIX="]
        return Variables(items: itemsWithoutKeys.filter { item in !names.contains { item.starts(with: $0.utf8) } })
    }
}

extension Collection<UInt8> {
    /// The words of git's output.
    var columns: [String] { split(whereSeparator: \.isASCIISpace).map { String(decoding: $0, as: UTF8.self) } }
}
