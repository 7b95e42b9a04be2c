import VaultCore
import VaultMigration
import VaultSystem

extension Import {
    /// Reads files and password stores, where `-` is standard input. `progress` hears how many of a store's entries
    /// are done, and of how many.
    package init(
        paths: [String], options: Options, variables: Variables, mayAsk: Bool, progress: (Int, Int) -> Void
    ) throws {
        var importer = Importer(options)
        for path in paths {
            if path != "-", FileStatus(path: path)?.kind == .folder {
                guard options.format == nil else {
                    throw ImportError(.expected("a file, since a format was given")).from(path)
                }
                let store = try PasswordStore(at: path, variables: variables, mayAsk: mayAsk)
                try store.read(into: &importer, progress: progress)
                continue
            }
            let bytes = try (path == "-" ? File.standardInput : File.reading(path)).readAll(within: .importBytes)
            let source = path == "-" ? "standard input" : path
            do { try importer.read(bytes, from: source) } catch {
                throw VaultFile.isSealed(bytes) ? ImportError(.sealedVault).from(source) : error
            }
        }
        self = try importer.finish()
    }
}
