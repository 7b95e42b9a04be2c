import VaultCore
import VaultCrypto
import VaultSystem
import VaultText

extension Git {
    /// Where `commits` deleted a copy of the vault with this id, from the vault's folder. Git's own search for renames goes
    /// by likeness, which a sealed file loses at each write. Only files named as the vault is, or `*.vault`, are opened.
    func paths(of vault: Bytes32, deletedBy commits: [String]) throws -> [String] {
        guard !commits.isEmpty else { return [] }
        let listing = ["diff-tree", "--stdin", "-r", "-m", "-z", "--no-commit-id", "--no-renames", "--diff-filter=D"]
        guard let output = try run(["-C", root] + listing, input: commits.flatMap { Bytes($0.utf8) + [.lineFeed] })
        else {
            throw GitError.unreadableHistory
        }
        // Each file is two fields: its modes, objects and status, and then its path from the top.
        let fields = output.split(separator: .nul).map { String(decoding: $0, as: UTF8.self) }
        var found = Set<String>()
        for index in stride(from: 1, to: fields.count, by: 2) {
            let path = fields[index]
            guard path.hasSuffix(".vault") || Path.name(of: path) == name, !found.contains(path),
                let blob = fields[index - 1].split(separator: " ").dropFirst(2).first,
                let bytes = try run(["cat-file", "blob", String(blob)]),
                (try? SealedFile(ByteSource(bytes)))?.id == vault
            else { continue }
            found.insert(path)
        }
        let toTop = String(repeating: "../", count: trackedPath.utf8.count { $0 == .slash })
        return found.sorted().map { toTop + $0 }
    }
}
