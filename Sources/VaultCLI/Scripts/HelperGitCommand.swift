import VaultCore
import VaultEngine
import VaultEnvironment
import VaultSystem
import VaultText

enum HelperGitCommand: Command {
    static var name: String { "helper git" }
    static var operands: String { "get|store|erase" }
    static var options: [Option] { [.local] }

    static var help: Help {
        Help(
            summary: "Act as git's credential helper",
            examples: ["git config --global credential.helper '! vault helper git'"],
            details: """
                Keeps logins as git/HOST, with the fields value and username. It uses the vault that --vault or
                VAULT_FILE names, else your personal one, and never a project's secrets.vault.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        // git asks its helpers to ignore the operations that it may add later.
        guard let operation = try arguments.text(0), ["get", "store", "erase"].contains(operation) else { return .done }
        let request = try GitCredential(request: readRequest())
        guard
            let store = try operation == "store" ? Store.forLogins(context.setup) : Store.forLoginsIfAny(context.setup)
        else { return .done }
        let logins = GitLogins(in: store, scope: arguments.readingScope)
        switch operation {
        case "get":
            if let login = try logins.login(for: request) { context.write(try GitCredential.answer(from: login.entry)) }
        case "store": try logins.save(request)
        default: try logins.erase(request)
        }
        return .done
    }

    /// A request ends at an empty line, and whoever sent it may wait for the answer before closing the pipe.
    private static func readRequest() throws -> Bytes {
        var request = Bytes()
        var chunk = Bytes(repeating: 0, count: 64 << 10)
        while case let count = try chunk.withUnsafeMutableBytes(File.standardInput.read), count > 0 {
            request += chunk[..<count]
            try Limit.valueBytes.check(request.count)
            if request.last == .lineFeed, request.dropLast().last == .lineFeed { break }
        }
        return request
    }
}
