import VaultCore
import VaultRemote
import VaultText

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
            details: """
                KEY is the object's name in the set's bucket, or s3://BUCKET/KEY. The URL is signed offline. Anyone who
                has it can use it until it expires.
                """)
    }

    static func run(_ arguments: Arguments, _ context: Context) throws -> ExitStatus {
        let method = try arguments.choose(
            arguments.text(method)?.uppercased() ?? "GET", as: "--method",
            among: [HTTPMethod.get, .put, .head, .delete].map { ($0.rawValue, $0) })
        let seconds = try arguments.duration(ttl).map(Int64.init) ?? Lifetime.standard
        try Lifetime.check(seconds)
        let (name, (bucketName, key)) = try (arguments.name(), object(arguments, context))
        let content = try context.store().content(name)
        do throws(RemoteError) {
            guard let set = CredentialSet(content) else { throw .unusable(.notACredentialSet) }
            let bucket = try Bucket(set, name: bucketName)
            context.warnIfExposed(bucket.endpoint)
            context.print(try bucket.presignedURL(method, key: key, seconds: seconds, at: context.now))
        } catch {
            throw error.failure(of: name)
        }
        return .done
    }

    /// Nothing is sent, so a URL for the wrong object would be noticed only by whoever is given it.
    private static func object(_ arguments: Arguments, _ context: Context) throws -> (bucket: String?, key: Bytes) {
        let key = arguments.operands[1]
        if key.starts(with: "s3://".utf8) {
            guard !arguments.has(bucket) else { throw arguments.usage("give --bucket or s3://BUCKET/KEY, not both") }
            let location = try ObjectLocation(arguments.text(1) ?? "")
            return (location.bucket, Bytes(location.key.utf8))
        }
        let parts = key.split(separator: UInt8(ascii: "/")).map { String(decoding: $0, as: UTF8.self) }
        if key.first == UInt8(ascii: "/") || parts.contains(".") || parts.contains("..") {
            context.warn("KEY is not a file's path: a leading /, a . or a .. counts as part of the object's name")
        }
        return (try arguments.text(bucket), key)
    }
}
