import VaultCore
import VaultRemote

enum PresignCommand: Command {
    static var name: String { "r2 presign" }
    static var operands: String { "NAME KEY" }
    static var method: Option { Option("method", value: "GET|PUT|HEAD|DELETE", "What the URL allows (default: GET)") }
    static var ttl: Option { Option("ttl", value: "DURATION", "How long the URL works, at most 7d (default: 1h)") }
    static var bucket: Option { Option("bucket", value: "BUCKET", "Another bucket than the set's own") }
    static var options: [Option] { [method, ttl, bucket] }

    static var help: Help {
        Help(
            summary: "Print a URL that allows one request to one object",
            examples: [
                "vault r2 presign r2/media reports/q1.pdf",
                "curl -T q1.pdf \"$(vault r2 presign r2/media reports/q1.pdf --method PUT --ttl 10m)\"",
            ],
            details: "The URL is signed offline. Anyone who has it can use it until it expires.")
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let method = try arguments.choose(
            arguments.text(method)?.uppercased() ?? "GET", as: "--method",
            among: HTTPMethod.allCases.map { ($0.rawValue, $0) })
        let seconds = try arguments.duration(ttl).map(Int64.init) ?? Lifetime.standard
        try Lifetime.check(seconds)
        let (name, bucketName) = try (arguments.name(), arguments.text(bucket))
        let content = try context.session().content(name)
        do throws(RemoteError) {
            guard let set = CredentialSet(content) else { throw .unusable(.notACredentialSet) }
            let bucket = try Bucket(set, name: bucketName)
            context.warnIfExposed(bucket.endpoint)
            context.print(
                try bucket.presignedURL(method, key: arguments.operands[1], seconds: seconds, at: context.now))
        } catch {
            throw error.failure(of: name)
        }
        return .done
    }
}
