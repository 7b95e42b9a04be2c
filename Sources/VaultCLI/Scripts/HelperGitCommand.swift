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
        var match: Login?
        for name in request.candidates where match == nil {
            let login = try Login(name, in: arguments.readingScope, store)
            if let login, request.isForUser(login.entry.content) { match = login }
        }
        switch operation {
        case "get": if let match { context.write(try GitCredential.answer(from: match.entry)) }
        case "store": try save(request, over: match, in: arguments.scope, store)
        default:
            // One repository's refusal says nothing about a login that serves the whole host.
            guard let match, request.homes.contains(match.entry.name) else { break }
            if request.describes(match.entry.content) { try match.remove(store) }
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

    private static func save(_ request: GitCredential, over match: Login?, in scope: Scope, _ store: Store) throws {
        // git reports every login that worked, also the one that it got from here. A reader could not write that.
        if let known = match?.entry.content, request.stored(in: known)?.fields == known.fields { return }
        guard request.stored(in: Content()) != nil else { return }
        let own = match.flatMap { request.homes.contains($0.entry.name) ? $0 : nil }
        guard let name = try own?.entry.name ?? request.homes.first(where: { try !store.contains($0) }) else {
            return
        }
        try store.put(name, in: own?.scope ?? scope) { request.stored(in: $0 ?? Content()) ?? Content() }
    }
}
