import VaultSystem
import VaultText

/// Where `-o` sends plaintext. A slip of the hand must not cost a file that cannot be made again.
struct Destination {
    private let context: Context
    private let path: String?

    /// Refuses to replace a vault, a key file, or the `template` that the output is made from.
    init(_ arguments: Arguments, _ context: Context, template: File? = nil) throws {
        self.context = context
        path = try arguments.text(.output)
        guard let path, path != "-", let target = FileStatus(path: path), target.kind == .regular else { return }
        func refusal(_ what: String) -> Failure {
            .usage("-o names \(what)", hint: "Nothing was written. Choose another path.")
        }
        switch context.setup.irreplaceableFile(at: path, status: target) {
        case .vault: throw refusal("a sealed vault")
        case .key: throw refusal("a key file")
        case nil: break
        }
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
