import VaultCore
import VaultEnvironment
import VaultText

enum HelperAWSCommand: Command {
    static var name: String { "helper aws" }
    static var operands: String { "NAME" }
    static var options: [Option] { TemporaryOptions.options }

    static var help: Help {
        Help(
            summary: "Print a credential set for AWS's credential_process",
            examples: ["vault helper aws r2/media", "vault helper aws r2/media --ttl 1h --scope object-read-write"],
            details: """
                Name this command as credential_process in a profile of ~/.aws/config. For R2, the profile also
                needs endpoint_url, and region = auto.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let name = try arguments.name()
        let options = try TemporaryOptions.requested(in: arguments)
        let stored = try context.store().content(name)
        let temporary = try options?.credentials(from: stored, named: name, at: context.now)
        guard let set = CredentialSet(temporary?.content ?? stored) else {
            throw Failure(.badInput, "'\(name)' is not a credential set", hint: "Add one with `vault add NAME --r2`.")
        }
        guard let secret = String(ifUTF8: set.secretAccessKey) else {
            throw EnvironmentError.unfit(origin: name.text, target: "JSON", .notText)
        }
        var pairs: [(key: String, value: JSON)] = [
            ("Version", .integer(1)), ("AccessKeyId", .string(set.accessKeyId)), ("SecretAccessKey", .string(secret)),
        ]
        if let token = set.sessionToken { pairs.append(("SessionToken", .string(token))) }
        if let temporary { pairs.append(("Expiration", .string(temporary.expiration.iso))) }
        context.write(.object(pairs))
        return .done
    }
}
