import VaultEngine
import VaultSystem
import VaultText

/// A folder that has a `vault.yaml`, or is about to, and the vault that goes with it.
package final class ProjectFolder {
    package let path: String
    let setup: Setup
    /// Nil until the vault is needed.
    package private(set) var openStore: Store?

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

    package func read() throws -> ProjectFile { try ProjectFile(parsing: text(), path: filePath) }

    package func editor() throws -> ProjectEditor { try ProjectEditor(text(), path: filePath) }

    /// Replaces `vault.yaml` whole, with its mode kept. Returns false, with nothing written, if the file is no longer
    /// what the editor began with. A rehearsal does all but the last step, and so fails where the write would.
    package func save(_ editor: ProjectEditor, isRehearsal: Bool = false) throws -> Bool {
        guard editor.hasChanges else { return try text() == editor.original }
        return try replace(editor.original, with: editor.text, isRehearsal: isRehearsal)
    }

    func replace(_ old: Bytes, with new: Bytes, isRehearsal: Bool = false) throws -> Bool {
        let target = try Path.resolved(filePath)
        let folder = try LockedFolder(Path.folder(of: target))
        let staged = try StagedFile(for: Path.name(of: target), in: folder, like: FileStatus(path: target))
        try staged.file.write(new)
        try staged.flush()
        guard try text() == old else { return false }
        if !isRehearsal { try staged.replace() }
        return true
    }

    func text() throws -> Bytes {
        // Opening a pipe would wait for ever.
        guard FileStatus(path: filePath)?.kind == .regular else {
            throw ProjectError.malformed(Place(path: filePath, line: 1), cause: "this is not a file")
        }
        return try File.reading(filePath).bytes(upTo: ProjectFile.limits.bytes)
    }

    /// The project's vault, opened on first use.
    package func store() throws -> Store {
        if let openStore { return openStore }
        guard let vault = try vaultPath() else { throw ProjectError.noVault(project: filePath) }
        var setup = setup
        setup.vaultPath = vault
        let store = try Store(setup)
        openStore = store
        return store
    }

    /// Takes over a store that another project opened, if it is this one's vault too.
    func share(_ store: Store) -> Bool {
        guard let vault = try? vaultPath(), Self.isSame(vault, store.path) else { return false }
        openStore = store
        return true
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

    static func isSame(_ path: String, _ other: String) -> Bool {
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
