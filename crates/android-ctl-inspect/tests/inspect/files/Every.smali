# Every instruction, constant and directive once. It assembles, and would not pass a verifier.
.class public abstract La/Every;
.super Ljava/lang/Object;
.source "Every \"one\".java"
.implements Ljava/lang/Runnable;

.annotation runtime La/Note;
    kinds = {La/Every;, null, .enum La/Every;->i:I, La/Every;->own:I, La/Every;->all(J[I)V, {}}
    inner = .subannotation La/Note;
        value = -0x1t
    .end subannotation
.end annotation

.field static final b:B = -0x80t
.field static final c:C = '\''
.field static final d:D = -1.0E-300
.field static final e:D = NaN
.field static final f:F = -Infinityf
.field static final g:F = 0.1f
.field static final i:I = -0x80000000
.field static final j:J = 0x7fffffffffffffffL
.field static final s:S = -0x2s
.field static final z:Z = true
.field private volatile transient own:I
    .annotation build La/Note;
    .end annotation
.end field

.method public abstract run()V
.end method

.method public static final native varargs été([I)V
.end method

.method public declared-synchronized strictfp all(J[I)V
    .registers 300
    .param p1, "wide"
        .annotation system La/Note;
        .end annotation
    .end param
    .prologue
    .line 70000
    :start
    .local v1, "list":Ljava/util/List;, "Ljava/util/List<La/Every;>;"
    nop
    return-void
    move v1, v15
    move/from16 v255, v290
    move/16 v280, v290
    move-wide v1, v15
    move-wide/from16 v255, v290
    move-wide/16 v280, v290
    move-object v1, v15
    move-object/from16 v255, v290
    move-object/16 v280, v290
    move-result v200
    move-result-wide v200
    move-result-object v200
    move-exception v200
    return v200
    return-wide v200
    return-object v200
    monitor-enter v200
    monitor-exit v200
    throw v200
    const/4 v1, -0x8
    const/16 v1, -0x8000
    const v1, -0x7fffffff
    const/high16 v1, -0x80000000
    const-wide/16 v1, -0x2
    const-wide/32 v1, -0x12345678
    const-wide v1, -0x8000000000000000L
    const-wide/high16 v1, -0x4010000000000000L
    const-string v1, "\"\'\\\n\r\t\u0000\u00e9\ud83d\ude00\ud800"
    const-string/jumbo v1, "\"\'\\\n\r\t\u0000\u00e9\ud83d\ude00\ud800"
    const-class v1, La/Every;
    check-cast v1, La/Every;
    new-instance v1, La/Every;
    instance-of v1, v2, [[I
    new-array v1, v2, [[I
    filled-new-array {v1, v2, v3, v4, v5}, [I
    filled-new-array/range {v280 .. v290}, [I
    fill-array-data v1, :array1
    fill-array-data v1, :array2
    fill-array-data v1, :array4
    fill-array-data v1, :array8
    goto :start
    goto/16 :start
    goto/32 :start
    packed-switch v1, :packed
    sparse-switch v1, :sparse
    cmpl-float v1, v2, v255
    cmpg-float v1, v2, v255
    cmpl-double v1, v2, v255
    cmpg-double v1, v2, v255
    cmp-long v1, v2, v255
    aget v1, v2, v255
    aget-wide v1, v2, v255
    aget-object v1, v2, v255
    aget-boolean v1, v2, v255
    aget-byte v1, v2, v255
    aget-char v1, v2, v255
    aget-short v1, v2, v255
    aput v1, v2, v255
    aput-wide v1, v2, v255
    aput-object v1, v2, v255
    aput-boolean v1, v2, v255
    aput-byte v1, v2, v255
    aput-char v1, v2, v255
    aput-short v1, v2, v255
    if-eq v1, v2, :end
    if-ne v1, v2, :end
    if-lt v1, v2, :end
    if-ge v1, v2, :end
    if-gt v1, v2, :end
    if-le v1, v2, :end
    if-eqz v200, :start
    if-nez v200, :start
    if-ltz v200, :start
    if-gez v200, :start
    if-gtz v200, :start
    if-lez v200, :start
    iget v1, v2, La/Every;->own:I
    iget-wide v1, v2, La/Every;->own:I
    iget-object v1, v2, La/Every;->own:I
    iget-boolean v1, v2, La/Every;->own:I
    iget-byte v1, v2, La/Every;->own:I
    iget-char v1, v2, La/Every;->own:I
    iget-short v1, v2, La/Every;->own:I
    iput v1, v2, La/Every;->own:I
    iput-wide v1, v2, La/Every;->own:I
    iput-object v1, v2, La/Every;->own:I
    iput-boolean v1, v2, La/Every;->own:I
    iput-byte v1, v2, La/Every;->own:I
    iput-char v1, v2, La/Every;->own:I
    iput-short v1, v2, La/Every;->own:I
    sget v200, La/Every;->i:I
    sget-wide v200, La/Every;->i:I
    sget-object v200, La/Every;->i:I
    sget-boolean v200, La/Every;->i:I
    sget-byte v200, La/Every;->i:I
    sget-char v200, La/Every;->i:I
    sget-short v200, La/Every;->i:I
    sput v200, La/Every;->i:I
    sput-wide v200, La/Every;->i:I
    sput-object v200, La/Every;->i:I
    sput-boolean v200, La/Every;->i:I
    sput-byte v200, La/Every;->i:I
    sput-char v200, La/Every;->i:I
    sput-short v200, La/Every;->i:I
    invoke-virtual {v1, v2}, [I->clone(J)V
    invoke-virtual/range {p0 .. p3}, La/Every;->all(J[I)V
    invoke-super {v1, v2}, [I->clone(J)V
    invoke-super/range {p0 .. p3}, La/Every;->all(J[I)V
    invoke-direct {v1, v2}, [I->clone(J)V
    invoke-direct/range {p0 .. p3}, La/Every;->all(J[I)V
    invoke-static {v1, v2}, [I->clone(J)V
    invoke-static/range {p0 .. p3}, La/Every;->all(J[I)V
    invoke-interface {v1, v2}, [I->clone(J)V
    invoke-interface/range {p0 .. p3}, La/Every;->all(J[I)V
    array-length v1, v2
    neg-int v1, v2
    not-int v1, v2
    neg-long v1, v2
    not-long v1, v2
    neg-float v1, v2
    neg-double v1, v2
    int-to-byte v1, v2
    int-to-char v1, v2
    int-to-short v1, v2
    int-to-long v1, v2
    int-to-float v1, v2
    int-to-double v1, v2
    long-to-int v1, v2
    long-to-float v1, v2
    long-to-double v1, v2
    float-to-int v1, v2
    float-to-long v1, v2
    float-to-double v1, v2
    double-to-int v1, v2
    double-to-long v1, v2
    double-to-float v1, v2
    add-int v1, v2, v3
    sub-int v1, v2, v3
    mul-int v1, v2, v3
    div-int v1, v2, v3
    rem-int v1, v2, v3
    and-int v1, v2, v3
    or-int v1, v2, v3
    xor-int v1, v2, v3
    shl-int v1, v2, v3
    shr-int v1, v2, v3
    ushr-int v1, v2, v3
    add-long v1, v2, v3
    sub-long v1, v2, v3
    mul-long v1, v2, v3
    div-long v1, v2, v3
    rem-long v1, v2, v3
    and-long v1, v2, v3
    or-long v1, v2, v3
    xor-long v1, v2, v3
    shl-long v1, v2, v3
    shr-long v1, v2, v3
    ushr-long v1, v2, v3
    add-float v1, v2, v3
    sub-float v1, v2, v3
    mul-float v1, v2, v3
    div-float v1, v2, v3
    rem-float v1, v2, v3
    add-double v1, v2, v3
    sub-double v1, v2, v3
    mul-double v1, v2, v3
    div-double v1, v2, v3
    rem-double v1, v2, v3
    add-int/2addr v1, v2
    sub-int/2addr v1, v2
    mul-int/2addr v1, v2
    div-int/2addr v1, v2
    rem-int/2addr v1, v2
    and-int/2addr v1, v2
    or-int/2addr v1, v2
    xor-int/2addr v1, v2
    shl-int/2addr v1, v2
    shr-int/2addr v1, v2
    ushr-int/2addr v1, v2
    add-long/2addr v1, v2
    sub-long/2addr v1, v2
    mul-long/2addr v1, v2
    div-long/2addr v1, v2
    rem-long/2addr v1, v2
    and-long/2addr v1, v2
    or-long/2addr v1, v2
    xor-long/2addr v1, v2
    shl-long/2addr v1, v2
    shr-long/2addr v1, v2
    ushr-long/2addr v1, v2
    add-float/2addr v1, v2
    sub-float/2addr v1, v2
    mul-float/2addr v1, v2
    div-float/2addr v1, v2
    rem-float/2addr v1, v2
    add-double/2addr v1, v2
    sub-double/2addr v1, v2
    mul-double/2addr v1, v2
    div-double/2addr v1, v2
    rem-double/2addr v1, v2
    rsub-int v1, v2, -0x1234
    add-int/lit16 v1, v2, -0x1234
    mul-int/lit16 v1, v2, -0x1234
    div-int/lit16 v1, v2, -0x1234
    rem-int/lit16 v1, v2, -0x1234
    and-int/lit16 v1, v2, -0x1234
    or-int/lit16 v1, v2, -0x1234
    xor-int/lit16 v1, v2, -0x1234
    add-int/lit8 v1, v2, -0x12
    rsub-int/lit8 v1, v2, -0x12
    mul-int/lit8 v1, v2, -0x12
    div-int/lit8 v1, v2, -0x12
    rem-int/lit8 v1, v2, -0x12
    and-int/lit8 v1, v2, -0x12
    or-int/lit8 v1, v2, -0x12
    xor-int/lit8 v1, v2, -0x12
    shl-int/lit8 v1, v2, -0x12
    shr-int/lit8 v1, v2, -0x12
    ushr-int/lit8 v1, v2, -0x12
    invoke-polymorphic {v1, v2}, Ljava/lang/invoke/MethodHandle;->invoke([Ljava/lang/Object;)Ljava/lang/Object;, (I)V
    invoke-polymorphic/range {v1 .. v2}, Ljava/lang/invoke/MethodHandle;->invoke([Ljava/lang/Object;)Ljava/lang/Object;, (I)V
    invoke-custom {v1}, call_site_0("run", (I)V, 0x7, "x", invoke-static@La/Every;->all(J[I)V)@La/Every;->boot(Ljava/lang/Object;)Ljava/lang/invoke/CallSite;
    invoke-custom/range {v1 .. v1}, call_site_0("run", (I)V, 0x7, "x", invoke-static@La/Every;->all(J[I)V)@La/Every;->boot(Ljava/lang/Object;)Ljava/lang/invoke/CallSite;
    const-method-handle v1, static-get@La/Every;->i:I
    const-method-handle v1, invoke-instance@La/Every;->all(J[I)V
    const-method-type v1, (IJ)Ljava/lang/String;
    .end local v1
    .source "Other.java"
    .line 2
    :end
    .catch Ljava/io/IOException; {:start .. :end} :end
    .catchall {:start .. :end} :start
    .restart local v1
    return-void
    :packed
    .packed-switch -0x1
        :start
        :end
    .end packed-switch
    :sparse
    .sparse-switch
        -0x5 -> :end
        0x5 -> :start
    .end sparse-switch
    :array1
    .array-data 1
        -0x1t
        0x7ft
        0x0t
    .end array-data
    :array2
    .array-data 2
        -0x1s
        0x7fs
        0x0s
    .end array-data
    :array4
    .array-data 4
        -0x1
        0x7f
        0x0
    .end array-data
    :array8
    .array-data 8
        -0x1L
        0x7fL
        0x0L
    .end array-data
.end method
