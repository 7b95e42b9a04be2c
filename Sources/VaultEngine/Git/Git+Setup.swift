import VaultSystem
import VaultText

extension Git {
    /// Makes git merge and diff the vault with `program`, a shell command, in this clone alone.
    package func setUp(program: String) throws {
        // Git expands % in a merge driver, but not in a text conversion.
        let driver = program.split(separator: "%", omittingEmptySubsequences: false).joined(separator: "%%")
        for setting in [
            ["merge.vault.name", "sealed vault"], ["merge.vault.driver", driver + " git merge-driver -- %O %A %B"],
            ["merge.vault-bases.driver", driver + " git merge-driver --bases -- %O %A %B"],
            ["merge.vault.recursive", "vault-bases"],
            ["diff.vault.textconv", program + " git textconv --"], ["diff.vault.cachetextconv", "false"],
        ] {
            try run(["config", "--local"] + setting)
        }
        for path in try ownPaths(["info/attributes"]) { try Self.add(attributeLine, to: path) }
    }

    /// Whether the drivers are missing for this file, or their program is gone, and the user has not declined them.
    func wantsSetUp() throws -> Bool {
        // Each setting is a name, a line end and its value.
        let settings = try result(
            of: ["config", "-z", "--get-regexp", #"^(diff\.vault\.textconv|vault\.setup)$"#], allowing: [1]
        )
        .output.split(separator: .nul).map(\.columns)
        if settings.contains(where: { $0.first == "vault.setup" }),
            try ask(["config", "--type=bool", "--get", "vault.setup"]) == "false"
        {
            return false
        }
        // A program that had to be quoted, or a command of the user's own, is left alone.
        guard let program = settings.last(where: { $0.first != "vault.setup" })?.dropFirst().first,
            !Path.isAbsolute(program) || Path.exists(program)
        else { return true }
        return try run(["check-attr", "merge", "--", name]).columns.last != "vault"
    }

    private var attributeLine: String { Self.pattern(trackedPath) + " merge=vault diff=vault -text" }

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
