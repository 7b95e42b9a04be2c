import VaultCore
import VaultText

extension Variable {
    private static var rcloneRemote: String { "RCLONE_CONFIG_R2_" }

    /// What `PREFIX_=SET` gives: the set's usual variables under names of its own, so that several sets fit in one
    /// environment. Nil for an entry that is no credential set.
    package static func all(of entry: NamedContent, prefix: String) throws(EnvironmentError) -> [Variable]? {
        guard CredentialSet(entry.content) != nil else { return nil }
        return try all(of: entry, stem: "").compactMap { variable in
            name(for: variable.name, prefix: prefix).map {
                Variable($0, variable.value, origin: variable.origin, secrets: variable.secrets)
            }
        }
    }

    private static func name(for usual: String, prefix: String) -> String? {
        switch usual {
        case "AWS_ACCESS_KEY_ID": prefix + "ACCESS_KEY_ID"
        case "AWS_SECRET_ACCESS_KEY": prefix + "SECRET_ACCESS_KEY"
        case "AWS_SESSION_TOKEN": prefix + "SESSION_TOKEN"
        case "R2_ENDPOINT": prefix + "ENDPOINT"
        case "AWS_REGION": prefix + "REGION"
        case "R2_BUCKET": prefix + "BUCKET"
        case "R2_ACCOUNT_ID": prefix + "ACCOUNT_ID"
        case _ where usual.hasPrefix(rcloneRemote):
            // rclone looks a remote up in upper case, whichever way it is typed.
            "RCLONE_CONFIG_" + prefix.uppercased() + usual.dropFirst(rcloneRemote.count)
        default: nil
        }
    }
}
