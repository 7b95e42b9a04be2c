import VaultCore
import VaultEngine
import VaultRemote
import VaultText

/// `--ttl`, `--scope` and `--path`, which put a temporary set in the place of a stored one.
struct TemporaryOptions {
    static var ttl: Option {
        Option("ttl", value: "DURATION", "Use temporary R2 credentials that last this long (default: 1h)")
    }
    static var scope: Option {
        Option(
            "scope", value: "SCOPE",
            "object-read-only (default), object-read-write, admin-read-only or admin-read-write")
    }
    static var path: Option {
        Option("path", value: "PREFIX", repeats: true, "Limit temporary credentials to the objects under PREFIX")
    }
    static var options: [Option] { [ttl, scope, path] }

    private let grant: Grant

    /// With the defaults for what is not given.
    init(_ arguments: Arguments) throws {
        let scope = try arguments.choice(Self.scope, among: Grant.Scope.allCases.map { ($0.rawValue, $0) })
        grant = try Grant(
            seconds: arguments.duration(Self.ttl).map(Int64.init) ?? Lifetime.standard,
            scope: scope ?? .objectReadOnly, prefixes: arguments.texts(Self.path))
    }

    /// Nil unless one of the options is given.
    static func requested(in arguments: Arguments) throws -> TemporaryOptions? {
        options.contains(where: arguments.has) ? try TemporaryOptions(arguments) : nil
    }

    /// The result's content holds none of the parent's secrets. Anything but an `r2` set is refused.
    func credentials(from parent: Content, named name: EntryName, at time: Timestamp) throws(Failure)
        -> TemporaryCredentials
    {
        do { return try TemporaryCredentials(from: parent, grant: grant, at: time) } catch {
            throw error.failure(of: name)
        }
    }
}
