import VaultCore
import VaultEngine
import VaultRemote

extension RemoteError: Explainable {
    var failure: Failure {
        switch self {
        case .system(let error): error.failure
        case .noCurl: Failure(.failed, description, hint: hint)
        case .unusable(.location), .unusable(.emptyPath): Failure(.usage, description, hint: hint)
        case .unusable: Failure(.badInput, description, hint: hint)
        default: Failure(.remote, description, hint: hint)
        }
    }

    /// Names the set that the error is about.
    func failure(of name: EntryName) -> Failure {
        Failure(failure.status, "'\(name)': \(description)", hint: failure.hint)
    }

    /// The diagnosis as scripts see it.
    var keyword: String {
        switch self {
        case .wrongSecret: "wrong-secret"
        case .unknownKey: "unknown-key"
        case .badSessionToken: "bad-session-token"
        case .denied, .notEntitled: "no-permission"
        case .noSuchBucket: "no-such-bucket"
        case .wrongRegion: "wrong-region"
        case .wrongClock: "wrong-clock"
        case .unreachable: "unreachable"
        case .unusable: "unusable"
        default: "failed"
        }
    }

    private var hint: String? {
        switch self {
        case .system: nil
        case .unusable(let reason): reason.hint
        case .noCurl: "Install curl. Only the commands that use the network need it."
        case .unreachable(_, .handshake): "Check the endpoint. On R2, a wrong or very new account id fails this way."
        case .unreachable(_, .certificate):
            "Check the endpoint and the clock. CURL_CA_BUNDLE names a private authority."
        case .unreachable(_, .proxyLogin):
            "Give the login in the proxy's address: https_proxy=http://USER:PASSWORD@HOST:PORT."
        case .unreachable: "Check the network, the endpoint and https_proxy, then try again."
        case .replyTooLarge, .notS3, .refused:
            "Check that the endpoint is the store's S3 API, and that the store is up."
        case .wrongSecret: "Use the Secret Access Key that was shown with this key id. It is not the API token's value."
        case .unknownKey:
            "The token may be revoked, expired or of another account. Check the key id, or make a new token."
        case .badSessionToken: "Get new temporary credentials."
        case .denied:
            "Check the token's buckets, permissions and IP filter. Pushing needs write and delete access, and on AWS "
                + "the first sync needs s3:ListBucket."
        case .notEntitled: "Enable R2 for the account in Cloudflare's dashboard."
        case .noSuchBucket: "Check its name. A bucket in another jurisdiction needs --jurisdiction eu, fedramp or us."
        case .wrongRegion: "Give the bucket's region, with `vault set NAME --region REGION` or AWS_REGION."
        case .wrongClock: "Set this machine's clock, then try again."
        case .objectLocked: "Keep the vault under a prefix that no lock rule of the bucket covers."
        case .throttled, .busy: "Wait a moment, then try again."
        case .ignoresPreconditions, .noETag:
            "The vault was not uploaded. Use a store with If-Match on PUT, such as R2, Amazon S3 or MinIO."
        }
    }
}

extension Unusable {
    fileprivate var hint: String {
        switch self {
        case .notACredentialSet: "Add one with `vault add NAME --r2`."
        case .notR2: "Select an r2 set, or leave out --ttl, --scope and --path."
        case .alreadyTemporary: "Use the set that it was made from."
        case .endpoint, .account, .region, .bucket, .field: "Correct it with `vault set`, or in the AWS_* variables."
        case .noEndpoint, .publicEndpoint: "Give one with `vault set NAME --endpoint URL`, or in AWS_ENDPOINT_URL."
        case .noBucket: "Give it one with `vault set NAME --bucket BUCKET`."
        case .objectKey: "Give the object's name within the bucket."
        case .location: "For example: s3://team/secrets.vault"
        case .emptyPath: "Is a shell variable unset? Leave out --path to open the whole bucket."
        case .lifetime: "Give a --ttl from 1s to 7d."
        }
    }
}

extension SyncError: Explainable {
    var failure: Failure {
        switch self {
        case .remoteCopy(let error): Failure(error.failure.status, description, hint: Self.hint(forRemoteCopy: error))
        case .store(.unknownKey, _, signer: .some):
            Failure(
                .remote, description,
                hint: "If it was rotated and revoked elsewhere, sync once with a working key in AWS_ACCESS_KEY_ID, "
                    + "AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL.")
        case .store(let error, _, _): Failure(error.failure.status, description, hint: error.failure.hint)
        case .noRemote:
            Failure(.failed, description, hint: "Set one with `vault remote set s3://BUCKET/KEY --credentials NAME`.")
        case .noCredentials(let reason):
            Failure(
                reason?.failure.status ?? .remote, description,
                hint: "Set AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_ENDPOINT_URL.")
        case .noObject:
            Failure(.remote, description, hint: "Check the address, or run `vault sync` where the vault is.")
        case .declined: Failure(.untrusted, description, hint: "Nothing was changed. To accept them, add --yes.")
        case .conflicts(let names):
            Failure(
                .conflict, description + ": " + names.prefix(10).map { "'\($0)'" }.joined(separator: ", "),
                hint: "Settle each with `vault resolve NAME`, then run `vault sync` again.")
        case .contended: Failure(.remote, description, hint: "Nothing is lost. Run `vault sync` again.")
        }
    }

    private static func hint(forRemoteCopy error: VaultError) -> String? {
        switch error {
        case .damaged, .notAVault:
            "Nothing was changed. Check the address; to replace the object, delete it and sync from a good copy."
        case .locked(.notAMemberOfCopy):
            "Ask an owner whether you were removed. If the passphrase was changed, set VAULT_NEW_PASSPHRASE."
        case .untrusted(.differentVaults): "Nothing was changed. Give each vault an object of its own."
        default: error.failure.hint
        }
    }
}

extension Context {
    func warnIfExposed(_ endpoint: Endpoint) {
        if endpoint.isExposed { warn(SyncWarning.plainHTTP(endpoint).description) }
    }
}
