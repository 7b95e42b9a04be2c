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
                The first write to a vault that git tracks does this by itself, unless `git config vault.setup false`
                is set. It writes only to .git/config and .git/info/attributes. Diffs name the entries and fields that
                changed, never values. The drivers never prompt: with a passphrase, run `vault unlock` first, or finish
                the merge with `vault merge`.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let path = try context.setup.locateVault()
        guard Path.exists(path) else { throw VaultError.noVault(path: path) }
        guard let git = Git(file: path, variables: context.variables) else { throw GitError.notInWorkTree(path: path) }
        try git.setUp(
            program: driver(program: context.program, variables: context.variables, keyFile: context.setup.keyFile))
        context.note("Git now merges and diffs \(git.trackedPath) in this clone.")
        return .done
    }

    /// By its full path, since git may run with another `PATH`, or find HashiCorp's `vault` on it.
    static func driver(program: String, variables: Variables, keyFile: String?) throws -> String {
        var path = try CurrentProcess.executablePath()
        // A link on PATH outlives an upgrade that moves its target.
        if let link = variables.find(program: program), Path.isAbsolute(link),
            let own = FileStatus(path: path), FileStatus(path: link)?.isSameFile(as: own) == true
        {
            path = link
        }
        let keyOption = try keyFile.map { ["--key-file", try Path.absolute($0)] } ?? []
        return ([path] + keyOption).map(ShellQuoting.word).joined(separator: " ")
    }

}
