import VaultCore
import VaultEngine
import VaultSystem
import VaultText

enum GitSetupCommand: Command {
    static var name: String { "git setup" }

    static var help: Help {
        Help(
            summary: "Let git merge and diff the vault in this clone", examples: ["vault git setup"],
            details: """
                Writes only to .git/config and .git/info/attributes, so run it once in each clone. Diffs name the
                entries and fields that changed, never values. The drivers never prompt: with a passphrase, run
                `vault unlock` first, or finish the merge with `vault merge`.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let path = try context.setup.locateVault()
        guard Path.exists(path) else { throw VaultError.noVault(path: path) }
        guard let git = Git(file: path, variables: context.variables),
            let prefix = try git.line(["rev-parse", "--show-prefix"]),
            let attributes = try git.line(["rev-parse", "--git-path", "info/attributes"])
        else {
            throw Failure(
                .failed, "\(path) is not in a git work tree", hint: "`vault init secrets.vault` makes a vault in one.")
        }
        let program = try command(context)
        // Git expands % in a merge driver, but not in a text conversion.
        let escaped = program.split(separator: "%", omittingEmptySubsequences: false).joined(separator: "%%")
        for setting in [
            ["merge.vault.name", "sealed vault"], ["merge.vault.driver", escaped + " git merge-driver -- %O %A %B"],
            ["diff.vault.textconv", program + " git textconv --"], ["diff.vault.cachetextconv", "false"],
        ] where try git.run(["config", "--local"] + setting) == nil {
            throw Failure(
                .failed, "git refused to change its configuration", hint: "Check the permissions of .git/config.")
        }
        try add(
            pattern(prefix + git.name) + " merge=vault diff=vault -text",
            to: Path.isAbsolute(attributes) ? attributes : Path.join(git.folder, attributes))
        context.note("Git now merges and diffs \(prefix + git.name) in this clone.")
        return .done
    }

    /// By its full path, since git may run with another `PATH`, or find HashiCorp's `vault` on it.
    private static func command(_ context: Context) throws -> String {
        var path = try CurrentProcess.executablePath()
        // A link on PATH outlives an upgrade that moves its target.
        if let link = context.variables.find(program: context.program), Path.isAbsolute(link),
            let own = FileStatus(path: path), FileStatus(path: link)?.isSameFile(as: own) == true
        {
            path = link
        }
        let keyOption = try context.setup.keyFile.map { ["--key-file", try Path.absolute($0)] } ?? []
        return ([path] + keyOption).map(ShellQuoting.word).joined(separator: " ")
    }

    /// Matches this one path: wildcards are escaped, and the whole is quoted as git reads it.
    private static func pattern(_ path: String) -> String {
        var quoted = Bytes("\"/".utf8)
        for byte in path.utf8 {
            if "*?[\\".utf8.contains(byte) { quoted += "\\\\".utf8 }
            if byte == 10 {
                quoted += "\\n".utf8
            } else {
                quoted += "\"\\".utf8.contains(byte) ? [UInt8(ascii: "\\"), byte] : [byte]
            }
        }
        return String(decoding: quoted, as: UTF8.self) + "\""
    }

    private static func add(_ line: String, to path: String) throws(SystemError) {
        let present = try File.readingIfPresent(path)?.readAll(limit: 1 << 26) ?? []
        guard !present.split(separator: 10).contains(Bytes(line.utf8)[...]) else { return }
        try Path.makeFolders(Path.folder(of: path))
        try File.appending(to: path).write(Bytes(((present.last ?? 10 == 10 ? "" : "\n") + line + "\n").utf8))
    }
}
