import VaultEngine
import VaultSystem
import VaultText

/// Where `-o` sends plaintext. A slip of the hand must not cost a file that cannot be made again.
struct Destination {
    private let context: Context
    private let path: String?

    /// Refuses to replace a vault, a key file, or the `template` that the output is made from.
    init(_ arguments: Arguments, _ context: Context, template: File? = nil) throws {
        (self.context, path) = (context, try arguments.text(.output))
        guard let path, path != "-", let target = FileStatus(path: path), target.kind == .regular else { return }
        func refusal(_ what: String) -> Failure {
            .usage("-o names \(what)", hint: "Nothing was written. Choose another path.")
        }
        if (try? VaultFile(path).read(anySize: true)) != nil { throw refusal("a sealed vault") }
        // A key file in use counts even if it does not parse: a typo can be mended.
        let inUse = [context.setup.keyFile, context.variables["VAULT_KEY_FILE"], context.setup.defaultKeyFile]
        let isInUse = inUse.contains { $0.flatMap { FileStatus(path: $0) }?.isSameFile(as: target) == true }
        if isInUse || (try? Credential(keyFile: path, source: "-o")) != nil { throw refusal("a key file") }
        if try template?.status().isSameFile(as: target) == true { throw refusal("the template itself") }
    }

    /// A descriptor can lead to a regular file, such as a log, which is added to and never replaced.
    func write(_ bytes: Bytes) throws {
        switch path {
        case nil, "-", "/dev/stdout": context.write(bytes)
        case "/dev/stderr": try File.standardError.write(bytes)
        case let path? where path.hasPrefix("/dev/fd/") || path.hasPrefix("/proc/self/fd/"):
            try File.appending(to: path).write(bytes)
        case let path?: try PrivateFile.write(bytes, to: path, replacing: true)
        }
    }
}
