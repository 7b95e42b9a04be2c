import VaultEngine
import VaultSystem
import VaultText

/// A folder that has a `vault.yaml`, or is about to, and the vault that goes with it.
package final class ProjectFolder {
    package let path: String
    private let setup: Setup
    private var opened: Store?

    package init(_ path: String, setup: Setup) {
        self.path = path
        self.setup = setup
    }

    /// The nearest from the working folder upward.
    package static func nearest(_ setup: Setup) throws -> ProjectFolder? {
        try Path.nearest(ProjectFile.name, from: Path.workingFolder()).map {
            ProjectFolder(Path.folder(of: $0), setup: setup)
        }
    }

    package var filePath: String { Path.join(path, ProjectFile.name) }

    package func read() throws -> ProjectFile {
        // Opening a pipe would wait for ever.
        guard FileStatus(path: filePath)?.kind == .regular else {
            throw ProjectError.malformed(Place(path: filePath, line: 1), cause: "this is not a file")
        }
        return try ProjectFile(parsing: File.reading(filePath).bytes(upTo: ProjectFile.limits.bytes), path: filePath)
    }

    /// The project's vault, opened on first use.
    package func store() throws -> Store {
        if let opened { return opened }
        guard let vault = try vaultPath() else { throw ProjectError.noVault(project: filePath) }
        var setup = setup
        setup.vaultPath = vault
        let store = try Store(setup)
        opened = store
        return store
    }

    /// The vault that the user names, else the nearest from this folder upward. Someone else may have written the
    /// project, so it is never the personal one.
    package func vaultPath() throws -> String? {
        let isNamed = setup.vaultPath != nil || setup.variables.isSet("VAULT_FILE")
        guard let vault = isNamed ? try setup.locateVault() : Path.nearest(Setup.fileName, from: path) else {
            return nil
        }
        if personalVaults.contains(where: { $0 == vault || Self.isSame($0, vault) }) {
            throw ProjectError.personalVault
        }
        guard try isNamed || Self.staysInItsFolder(vault) else { throw ProjectError.vaultLinkLeadsOut(path: vault) }
        return vault
    }

    /// With and without `XDG_DATA_HOME`, which a project could set through direnv.
    private var personalVaults: [String] {
        let home = setup.variables["HOME"] ?? Path.accountHome()
        let folders = [setup.dataFolder, home.map { Path.join($0, ".local/share/vault") }]
        return folders.compactMap { $0.map { Path.join($0, "default.vault") } }
    }

    /// git checks links out as they are, so one can point at any vault of the user's.
    private static func staysInItsFolder(_ link: String) throws -> Bool {
        var folder = Path.folder(of: try Path.resolved(link))
        while !isSame(folder, Path.folder(of: link)) {
            let parent = Path.join(folder, "..")
            guard FileStatus(path: parent) != nil, !isSame(parent, folder) else { return false }
            folder = parent
        }
        return true
    }

    private static func isSame(_ path: String, _ other: String) -> Bool {
        guard let first = FileStatus(path: path), let second = FileStatus(path: other) else { return false }
        return first.isSameFile(as: second)
    }
}

extension File {
    /// All of the file, or more than `limit` bytes of it, so that its parser can name the limit.
    func bytes(upTo limit: Int) throws -> Bytes {
        let status = try status()
        return try read(atMost: (status.kind == .regular ? min(status.size, limit) : limit) + 1)
    }
}
