import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

extension Git {
    /// HEAD is nil before the first commit. What git is merging counts among the branches.
    func tips() throws -> (head: String?, branches: [String], isShallow: Bool) {
        // The line that is true or false parts the branches from HEAD.
        let lines = try lines([
            "rev-parse", "--branches", "--is-shallow-repository", "--revs-only", "HEAD", "MERGE_HEAD",
        ])
        let branches = lines.prefix { $0 != "true" && $0 != "false" }
        let heads = lines.dropFirst(branches.count + 1)
        return (heads.first, Set(branches + heads.dropFirst() + commitsBeingMerged).sorted(), lines.contains("true"))
    }

    /// Git names them to a merge driver, in variables.
    var commitsBeingMerged: [String] {
        variables.itemsWithoutKeys.filter { $0.starts(with: "GITHEAD_".utf8) }.map {
            String(decoding: $0.dropFirst("GITHEAD_".count).prefix(while: \.isASCIIHexDigit), as: UTF8.self)
        }
    }

    /// The blob at `path` in each of `commits` that has one. Only trees are asked, because `git cat-file` gives the same
    /// answer for a file that never was and for one that this clone has lost.
    func blobs(_ path: String, in commits: [String]) throws -> [String: String] {
        guard let reference = commits.first else { return [:] }
        let usual = try blob(path, in: reference)
        var found = usual.map { blob in Dictionary(uniqueKeysWithValues: commits.map { ($0, blob) }) } ?? [:]
        guard commits.count > 1 else { return found }
        // A commit that differs from the reference is printed, and then a line `:MODE MODE OLD NEW STATUS PATH`.
        let comparison = ["diff-tree", "--stdin", "-r", "--no-renames", "--no-abbrev", "--", path]
        var commit = ""
        for line in try lines(comparison, input: commits.dropFirst().map { $0 + " " + reference }) {
            let columns = line.utf8.columns
            if columns.count > 4 { found[commit] = columns[4] == "D" ? nil : columns[3] } else { commit = columns[0] }
        }
        return found
    }

    /// A partial clone would fetch each blob that it lacks by itself, with a connection for each. If this fails, it still can.
    func fetchTogether(_ blobs: [String]) {
        guard blobs.count > 8,
            let setting = try? ask(["config", "--type=bool", "--get-regexp", #"^remote\..*\.promisor$"#]),
            let key = setting.split(separator: "\n").first(where: { $0.hasSuffix(" true") })
        else { return }
        let remote = String(key.dropFirst("remote.".count).dropLast(".promisor true".count))
        let options = [
            "--quiet", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no", "--filter=blob:none",
        ]
        _ = try? run(
            ["-c", "fetch.negotiationAlgorithm=noop", "fetch"] + options + ["--stdin", "--", remote], input: blobs)
    }

    func paths(of vault: Bytes32, in commit: String) throws -> [String] {
        // Each file is `MODE TYPE BLOB`, a tab and its path.
        let rows = try run(["ls-tree", "-r", "-z", "--full-tree", commit]).split(separator: .nul)
        return try paths(of: vault, among: rows.map { $0.split(separator: UInt8(ascii: "\t"), maxSplits: 1) })
    }

    /// Git's own search for renames goes by likeness, which a sealed file loses at each write.
    func paths(of vault: Bytes32, deletedBy commits: [String]) throws -> [String] {
        guard !commits.isEmpty else { return [] }
        let listing = ["diff-tree", "--stdin", "-r", "-m", "-z", "--no-commit-id", "--no-renames", "--diff-filter=D"]
        // Each file is two fields: `:MODE MODE BLOB BLOB STATUS`, and its path.
        let fields = try run(["-C", root] + listing, input: commits).split(separator: .nul)
        return try paths(
            of: vault, among: stride(from: 1, to: fields.count, by: 2).map { [fields[$0 - 1].dropFirst(), fields[$0]] })
    }

    /// Those that hold a copy of the vault with this id, from its folder. Only files named as it is, or `*.vault`, are opened.
    private func paths(of vault: Bytes32, among files: [[ArraySlice<UInt8>]]) throws -> [String] {
        var found = Set<String>()
        for file in files where file.count == 2 {
            let path = String(decoding: file[1], as: UTF8.self)
            guard path.hasSuffix(".vault") || Path.name(of: path) == name, !found.contains(path),
                case let columns = file[0].columns, columns.count > 2, columns[0].hasPrefix("10"),
                case let source = try content(of: columns[2]), (try? SealedFile(source))?.id == vault
            else { continue }
            found.insert(path)
        }
        let toTop = String(repeating: "../", count: trackedPath.utf8.count { $0 == .slash })
        return found.sorted().map { toTop + $0 }
    }

    /// A filter, such as that of Git LFS, puts something other than the vault into commits.
    func requireNoFilter() throws {
        guard let filter = try run(["check-attr", "filter", "--", name]).columns.last,
            !["unspecified", "unset"].contains(filter)
        else { return }
        throw GitError.cannotAnswer("the attribute filter=\(filter) keeps the vault itself out of its commits")
    }
}
