import VaultSystem
import VaultText

extension Git {
    /// Makes git merge and diff the vault with `program`, a shell command, in this clone alone.
    package func setUp(program: String) throws {
        guard let attributes = try line(["rev-parse", "--git-path", "info/attributes"]) else {
            throw GitError.notInWorkTree(path: Path.join(folder, name))
        }
        // Git expands % in a merge driver, but not in a text conversion.
        let escaped = program.split(separator: "%", omittingEmptySubsequences: false).joined(separator: "%%")
        for setting in [
            ["merge.vault.name", "sealed vault"], ["merge.vault.driver", escaped + " git merge-driver -- %O %A %B"],
            ["diff.vault.textconv", program + " git textconv --"], ["diff.vault.cachetextconv", "false"],
        ] where try run(["config", "--local"] + setting) == nil {
            throw GitError.configurationRefused
        }
        try Self.add(attributeLine, to: Self.path(attributes, from: folder))
    }

    /// The text of the clone's configuration, if the drivers are not set up for this file. No process is started.
    func configurationLackingDrivers() -> String? {
        guard let commonFolder else { return nil }
        let configuration = Self.text(of: Path.join(commonFolder, "config")) ?? ""
        let attributes = Self.text(of: Path.join(commonFolder, "info/attributes")) ?? ""
        let isSetUp =
            configuration.utf8.firstRange(of: "git merge-driver".utf8) != nil
            && attributes.utf8.firstRange(of: attributeLine.utf8) != nil
        return isSetUp && Self.driverPath(in: configuration).map(Path.exists) != false ? nil : configuration
    }

    /// Nil where the path had to be quoted, or the user has written their own command.
    private static func driverPath(in configuration: String) -> String? {
        let bytes = Bytes(configuration.utf8)
        guard let end = bytes.firstRange(of: " git textconv".utf8)?.lowerBound else { return nil }
        let words = bytes[..<end].split(separator: .lineFeed).last?.split(separator: .space) ?? []
        return words.count > 2 && words[2].first == .slash ? String(decoding: words[2], as: UTF8.self) : nil
    }

    func isSetupDeclined() throws -> Bool { try line(["config", "--type=bool", "--get", "vault.setup"]) == "false" }

    var attributeLine: String { Self.pattern(trackedPath) + " merge=vault diff=vault -text" }

    /// Matches this one path: wildcards are escaped, and the whole is quoted as git reads it.
    static func pattern(_ path: String) -> String {
        var quoted = Bytes("\"/".utf8)
        for byte in path.utf8 {
            if "*?[\\".utf8.contains(byte) { quoted += "\\\\".utf8 }
            if byte == .lineFeed {
                quoted += "\\n".utf8
            } else {
                quoted += "\"\\".utf8.contains(byte) ? [UInt8(ascii: "\\"), byte] : [byte]
            }
        }
        return String(decoding: quoted, as: UTF8.self) + "\""
    }

    private static func add(_ line: String, to path: String) throws {
        let present = try File.readingIfPresent(path)?.readAll(limit: 1 << 26) ?? []
        guard !present.split(separator: .lineFeed).contains(Bytes(line.utf8)[...]) else { return }
        try Path.makeFolders(Path.folder(of: path))
        try File.appending(to: path).write(
            Bytes(((present.last ?? .lineFeed == .lineFeed ? "" : "\n") + line + "\n").utf8))
    }
}
