import VaultCore
import VaultMigration
import VaultSystem
import VaultText

/// The folder of `pass` or gopass: a file for each entry, which `gpg` decrypts into a pipe.
struct PasswordStore {
    private static let suffix = ".gpg"
    private static let ciphertextDescriptor: Int32 = 3
    /// The store's own folders. Any other name that starts with a dot can be an entry.
    private static let housekeeping = [".git", ".extensions", ".public-keys", ".gpg-keys"]

    private let root: String
    private let variables: Variables
    private let mayAsk: Bool
    private var entries: [(name: String, path: RawPath)] = []
    private var skipped: [(path: RawPath, reason: String)] = []

    init(at root: String, variables: Variables, mayAsk: Bool) throws {
        self.root = root
        self.variables = variables
        self.mayAsk = mayAsk
        try list(RawPath(root.utf8), prefix: "", above: [])
    }

    func read(into importer: inout Importer, progress: (Int, Int) -> Void) throws {
        guard !entries.isEmpty else {
            let usesAge = skipped.contains { $0.path.text.hasSuffix(".age") }
            throw ImportError(usesAge ? .encrypted(by: .age) : .notAStore).from(root)
        }
        guard variables.find(program: "gpg") != nil else { throw ImportError(.noGPG).from(root) }
        for (path, reason) in skipped { importer.skip(path.text, because: reason) }
        var total = 0
        for (index, entry) in entries.enumerated() {
            progress(index, entries.count)
            let plaintext = try decrypt(entry.path)
            total += plaintext.count
            try Limit.importBytes.check(total)
            try importer.read(passEntry: plaintext, named: entry.name, from: entry.path.text)
        }
    }

    /// Follows links, as `pass` does, but never back into a folder that it is in.
    private mutating func list(_ folder: RawPath, prefix: String, above: [FileStatus]) throws {
        let status = try folder.status(followingLinks: true)
        guard !above.contains(where: status.isSameFile) else {
            return skipped.append((folder, "it links to a folder above"))
        }
        try Limit.nesting.check(above.count)
        for bytes in try folder.names() {
            let name = String(decoding: bytes, as: UTF8.self)
            guard !Self.housekeeping.contains(name) else { continue }
            let path = folder.appending(bytes)
            switch (try? path.status(followingLinks: true))?.kind {
            case .folder: try list(path, prefix: prefix + name + "/", above: above + [status])
            case .regular where name.hasSuffix(Self.suffix):
                entries.append((prefix + name.dropLast(Self.suffix.count), path))
            case nil: skipped.append((path, "it cannot be read"))
            default: if !name.hasPrefix(".") { skipped.append((path, "it is not a \(Self.suffix) file")) }
            }
            try Limit.entries.check(entries.count + skipped.count)
        }
    }

    /// gpg keeps our standard input, by which it finds the terminal to ask on, and says for itself why it fails.
    private func decrypt(_ path: RawPath) throws -> Bytes {
        var command = ["gpg"] + (variables["PASSWORD_STORE_GPG_OPTS"] ?? "").split(separator: " ").map(String.init)
        if !mayAsk { command += ["--pinentry-mode", "error"] }
        command += ["--quiet", "--batch", "--output", "-", "--decrypt", "/dev/fd/\(Self.ciphertextDescriptor)"]
        let (child, output) = try ChildProcess.piped(
            command, variables: variables, files: [Self.ciphertextDescriptor: path.open()])
        let plaintext: Bytes
        do {
            // gopass keeps a binary file as base64, which is longer.
            plaintext = try output.readAll(within: .valueBytes, slack: Limit.valueBytes.maximum)
        } catch {
            child.stop()
            throw ImportError(from: error).from(path.text)
        }
        guard try child.wait() == .exited(0) else { throw ImportError(.notDecrypted).from(path.text) }
        return plaintext
    }
}
