import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

/// A remote's branches, merged and pushed without a work tree. The caller holds a key, so nothing that a branch could name
/// is ever run: no hook, no filter and no merge driver.
struct GitRemote {
    struct Conflict {
        /// By stage: 1 is the base, 2 the branch and 3 what is merged into it.
        var blobs: [String: String] = [:]
        var modes: [String: String] = [:]

        var isRegularOnBothSides: Bool { ["2", "3"].allSatisfy { modes[$0]?.hasPrefix("100") == true } }
    }

    struct TriedMerge {
        let parents: [String]
        let tree: String
        /// By path from the top.
        let conflicts: [String: Conflict]
    }

    private(set) var git: Git
    /// The commit of each branch.
    private(set) var tips: [String: String] = [:]
    /// The branch that the remote's HEAD names.
    private(set) var head: String?
    private let name: String

    init(_ name: String, in folder: String, _ setup: Setup) throws {
        self.name = name
        git = Git(at: Path.nearest(".git", from: folder).map(Path.folder) ?? folder, variables: setup.variablesForGit)
        let drivers = try git.ask(["config", "--name-only", "--get-regexp", #"^merge\..*\.driver$"#]) ?? ""
        // Attributes can pick any driver that is configured, so each becomes the plain merge of text that a host does.
        git.settings =
            [
                "core.hooksPath=/dev/null", "merge.renormalize=false", "submodule.recurse=false",
                "maintenance.auto=false",
            ]
            + drivers.split(separator: "\n").map { $0 + "=git merge-file -q %A %O %B" }
        let prefix = "refs/heads/"
        for row in try git.lines(["ls-remote", "--symref", "--", name, "HEAD", prefix + "*"]).map(\.utf8.columns) {
            guard row.count > 1, row[1].hasPrefix(prefix) else { continue }
            let branch = String(row[1].dropFirst(prefix.count))
            if row[0] != "ref:" { tips[branch] = row[0] } else if row.last == "HEAD" { head = branch }
        }
    }

    /// The branch that `text` names, with or without the remote in front.
    func branch(_ text: String) throws -> String {
        guard let found = tips.keys.first(where: { $0 == text }) ?? tips.keys.first(where: { name + "/" + $0 == text })
        else {
            throw GitError.noSuchBranch(text, remote: name)
        }
        return found
    }

    /// Moves no ref here. A shallow clone is made whole, since a merge needs the commit where the sides parted.
    func fetch(_ branches: [String]) throws {
        let options = [
            "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--refmap=", "--stdin",
        ]
        let depth = try git.tips().isShallow ? ["--unshallow"] : []
        try git.run(["fetch"] + options + depth + ["--", name], input: branches.map { "refs/heads/" + $0 })
    }

    /// Nil where the two share no history.
    func tryMerge(_ base: String, into branch: String) throws -> TriedMerge? {
        let parents = [branch, base].compactMap { tips[$0] }
        guard try git.ask(["merge-base"] + parents) != nil else { return nil }
        let result = try git.result(of: ["merge-tree", "--write-tree", "--no-messages", "-z"] + parents, allowing: [1])
        // The tree comes first, and then `MODE BLOB STAGE`, a tab and the path for each side of each conflict.
        let fields = result.output.split(separator: .nul)
        var conflicts: [String: Conflict] = [:]
        for field in fields.dropFirst() {
            guard let tab = field.firstIndex(of: UInt8(ascii: "\t")), case let columns = field[..<tab].columns,
                columns.count == 3
            else { continue }
            let path = String(decoding: field[(tab + 1)...], as: UTF8.self)
            conflicts[path, default: Conflict()].modes[columns[2]] = columns[0]
            conflicts[path, default: Conflict()].blobs[columns[2]] = columns[1]
        }
        guard let tree = fields.first?.columns.first, result.succeeded || !conflicts.isEmpty else {
            throw GitError.cannotAnswer("the branches conflict in a way that names no file")
        }
        return TriedMerge(parents: parents, tree: tree, conflicts: conflicts)
    }

    /// Commits the merge with `files` in place of its conflicts. The push fails if the branch has moved on meanwhile.
    func push(_ merge: TriedMerge, settledBy files: [String: ByteSource], to branch: String, message: String) throws {
        let index = try scratchPath("index")
        defer { try? Path.remove(index) }
        var git = git
        git.variables = git.variables.overriding(["GIT_INDEX_FILE=" + index])
        if (try? git.run(["var", "GIT_COMMITTER_IDENT"])) == nil {
            git.settings += ["user.name=vault", "user.email=vault@invalid"]
        }
        try git.run(["read-tree", "--no-sparse-checkout", merge.tree])
        for (path, file) in files {
            let blob = try git.result(
                of: ["hash-object", "-w", "--no-filters", "--stdin"], input: file.readAll(), allowing: [])
            let mode = merge.conflicts[path]?.modes["2"] ?? "100644"
            try git.run(["update-index", "--add", "--cacheinfo", mode] + blob.output.columns + [path])
        }
        let tree = try git.lines(["write-tree", "--missing-ok"])
        let commit = try git.lines(["commit-tree"] + merge.parents.flatMap { ["-p", $0] } + tree, input: [message])
        let options = ["--quiet", "--no-verify", "--no-follow-tags", "--recurse-submodules=no"]
        try git.run(["push"] + options + ["--", name] + commit.map { $0 + ":refs/heads/" + branch })
    }

    /// A new name in git's own folder.
    func scratchPath(_ suffix: String) throws -> String {
        try git.ownPaths(["vault-\(Hex.encode(Random.bytes(8)))-\(suffix)"])[0]
    }
}
