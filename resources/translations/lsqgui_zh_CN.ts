<?xml version='1.0' encoding='utf-8'?>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
  <context>
    <name>lsqgui</name>
    <message>
      <source>&amp;Data</source>
      <translation>数据(&amp;D)</translation>
    </message>
    <message>
      <source>&amp;Edit</source>
      <translation>编辑(&amp;E)</translation>
    </message>
    <message>
      <source>&amp;File</source>
      <translation>文件(&amp;F)</translation>
    </message>
    <message>
      <source>&amp;Help</source>
      <translation>帮助(&amp;H)</translation>
    </message>
    <message>
      <source>&amp;Learn</source>
      <translation>学习(&amp;L)</translation>
    </message>
    <message>
      <source>&amp;View</source>
      <translation>视图(&amp;V)</translation>
    </message>
    <message>
      <source>(row number)</source>
      <translation>（行号）</translation>
    </message>
    <message>
      <source>3-D surface</source>
      <translation>三维曲面</translation>
    </message>
    <message>
      <source>A column of uncertainties in x gives orthogonal-distance regression.</source>
      <translation>指定 x 的不确定度列后，将进行正交距离回归。</translation>
    </message>
    <message>
      <source>A column such as ln(y) or 1/T, which follows edits.</source>
      <translation>如 ln(y) 或 1/T 这样的列，会随编辑自动更新。</translation>
    </message>
    <message>
      <source>A constant in the formula is infinite or undefined.</source>
      <translation>公式中有常数为无穷大或无定义。</translation>
    </message>
    <message>
      <source>A cubic trained by Adam</source>
      <translation>用 Adam 训练三次多项式</translation>
    </message>
    <message>
      <source>A cubic trained by gradient descent</source>
      <translation>用梯度下降训练三次多项式</translation>
    </message>
    <message>
      <source>A figure's sides must be 2 to 100 cm, at 30 to 2400 dpi and up to 100 megapixels.</source>
      <translation>图的边长须为 2 至 100 厘米，分辨率为 30 至 2400 dpi，且不超过一亿像素。</translation>
    </message>
    <message>
      <source>A formula of x, y or these columns: {names}. It follows every edit.</source>
      <translation>可使用 x、y 或以下各列：{names}。结果随每次编辑更新。</translation>
    </message>
    <message>
      <source>A formula's parameters have no common scale, so its penalty must be raw.</source>
      <translation>公式的各参数没有统一尺度，因此只能惩罚原始系数。</translation>
    </message>
    <message>
      <source>A live least-squares curve fitter, built on numpy, Qt for Python and pyqtgraph. The Chinese translation is model-made.</source>
      <translation>实时最小二乘曲线拟合工具，基于 numpy、Qt for Python 和 pyqtgraph。中文翻译由模型生成。</translation>
    </message>
    <message>
      <source>A new reading's σ or weight must be a positive number, not {value}.</source>
      <translation>新读数的 σ 或权重须为正数，不能是 {value}。</translation>
    </message>
    <message>
      <source>A penalty must be 0, a positive number or auto, not {value}.</source>
      <translation>惩罚须为 0、正数或 auto，不能是 {value}。</translation>
    </message>
    <message>
      <source>A penalty on large coefficients, which calms a curve that follows the noise.</source>
      <translation>对过大的系数施加惩罚，使追随噪声的曲线变得平缓。</translation>
    </message>
    <message>
      <source>A penalty that sets needless coefficients to exactly zero.</source>
      <translation>这种惩罚会把不必要的系数恰好置为零。</translation>
    </message>
    <message>
      <source>A polynomial, a model from the library, or any formula.</source>
      <translation>多项式、模型库中的模型或任意公式。</translation>
    </message>
    <message>
      <source>A prediction interval needs the new reading's σ or weight.</source>
      <translation>计算预测区间需要新读数的 σ 或权重。</translation>
    </message>
    <message>
      <source>A project cannot store a Python function. Give the model as a formula.</source>
      <translation>项目无法保存 Python 函数。请以公式给出模型。</translation>
    </message>
    <message>
      <source>A quotation mark is never closed, so the file may be cut off. Close or remove it.</source>
      <translation>有引号未闭合，文件可能被截断。请补全或删除该引号。</translation>
    </message>
    <message>
      <source>A range is two numbers, the lower first, such as 0:10, not {value}.</source>
      <translation>范围由两个数组成，小的在前，如 0:10，不能是 {value}。</translation>
    </message>
    <message>
      <source>A small p favours the larger model. It allows for searched terms.</source>
      <translation>p 值小则支持较大的模型。该值已计入对各项的搜索。</translation>
    </message>
    <message>
      <source>A small penalty on the coefficients calms the degree 9 curve. Slide λ and watch the cross-validated error.</source>
      <translation>对系数稍加惩罚，9 次曲线就平缓下来。拖动 λ，观察交叉验证误差。</translation>
    </message>
    <message>
      <source>A straight line through nine points. Raise the degree, or drag a point.</source>
      <translation>用直线拟合九个点。试试提高次数，或拖动一个点。</translation>
    </message>
    <message>
      <source>A surface in two predictors</source>
      <translation>两个自变量的曲面</translation>
    </message>
    <message>
      <source>A worksheet holds at most {most} rows. Export the points as CSV.</source>
      <translation>一张工作表最多容纳 {most} 行。请将数据点导出为 CSV。</translation>
    </message>
    <message>
      <source>AICc</source>
      <translation>AICc</translation>
    </message>
    <message>
      <source>About lsqgui</source>
      <translation>关于 lsqgui</translation>
    </message>
    <message>
      <source>Adam</source>
      <translation>Adam</translation>
    </message>
    <message>
      <source>Add Computed Column…</source>
      <translation>添加计算列…</translation>
    </message>
    <message>
      <source>Add Point</source>
      <translation>添加点</translation>
    </message>
    <message>
      <source>Adjusted R²</source>
      <translation>调整 R²</translation>
    </message>
    <message>
      <source>Against Fitted Value</source>
      <translation>对拟合值作图</translation>
    </message>
    <message>
      <source>Against x</source>
      <translation>对 x 作图</translation>
    </message>
    <message>
      <source>All files</source>
      <translation>所有文件</translation>
    </message>
    <message>
      <source>All four follow the points, yet they disagree on the tax for sales of 420. Degree 6 is closest to the points and predicts worst.</source>
      <translation>四条曲线都贴近数据，但对销售额 420 时的税额各有说法。6 次曲线离数据最近，预测却最差。</translation>
    </message>
    <message>
      <source>All x values are equal ({value}), so no curve is defined. Choose another x column, or degree 0 for the mean.</source>
      <translation>所有 x 值都相同（{value}），无法确定曲线。请另选 x 列，或用 0 次求平均值。</translation>
    </message>
    <message>
      <source>Along</source>
      <translation>横轴</translation>
    </message>
    <message>
      <source>Any formula in x. Every other name is a parameter; no start values are needed.</source>
      <translation>任意关于 x 的公式。其余名称均为参数，无需初值。</translation>
    </message>
    <message>
      <source>Apply to Files…</source>
      <translation>应用到多个文件…</translation>
    </message>
    <message>
      <source>Arrhenius</source>
      <translation>阿伦尼乌斯方程</translation>
    </message>
    <message>
      <source>Auto</source>
      <translation>自动</translation>
    </message>
    <message>
      <source>BIC</source>
      <translation>BIC</translation>
    </message>
    <message>
      <source>Bands</source>
      <translation>区间带</translation>
    </message>
    <message>
      <source>Bands and penalties</source>
      <translation>区间带与惩罚</translation>
    </message>
    <message>
      <source>Bar</source>
      <translation>竖线</translation>
    </message>
    <message>
      <source>Begin with a condition, as in where(x &lt; a, b, c).</source>
      <translation>请先写条件，如 where(x &lt; a, b, c)。</translation>
    </message>
    <message>
      <source>Best Model</source>
      <translation>最佳模型</translation>
    </message>
    <message>
      <source>Bisquare</source>
      <translation>双平方</translation>
    </message>
    <message>
      <source>Blue is the training error and orange the cross-validated error. Click where orange is low.</source>
      <translation>蓝色为训练误差，橙色为交叉验证误差。请点击橙色较低处。</translation>
    </message>
    <message>
      <source>Boltzmann sigmoid</source>
      <translation>玻尔兹曼 S 形曲线</translation>
    </message>
    <message>
      <source>Both curves share km. Untick it under Shared to fit them apart; the F test says whether sharing is justified.</source>
      <translation>两条曲线共用 km。在“共享”列取消勾选即可分别拟合；F 检验说明共享是否合理。</translation>
    </message>
    <message>
      <source>Bounds</source>
      <translation>界限</translation>
    </message>
    <message>
      <source>Broken line</source>
      <translation>折线</translation>
    </message>
    <message>
      <source>C function</source>
      <translation>C 函数</translation>
    </message>
    <message>
      <source>CV error</source>
      <translation>交叉验证误差</translation>
    </message>
    <message>
      <source>Cancel</source>
      <translation>取消</translation>
    </message>
    <message>
      <source>Cancelled.</source>
      <translation>已取消。</translation>
    </message>
    <message>
      <source>Cannot open {path}: {reason}. Check the name and your access to it.</source>
      <translation>无法打开 {path}：{reason}。请检查文件名和访问权限。</translation>
    </message>
    <message>
      <source>Cannot write to standard output: {reason}. Add -o PATH.</source>
      <translation>无法写入标准输出：{reason}。请加上 -o PATH。</translation>
    </message>
    <message>
      <source>Cannot write {path}: {reason}. Any earlier file of that name is unchanged.</source>
      <translation>无法写入 {path}：{reason}。原有同名文件未被改动。</translation>
    </message>
    <message>
      <source>Cells such as 1:30</source>
      <translation>形如 1:30 的单元格</translation>
    </message>
    <message>
      <source>Choose Model…</source>
      <translation>选择模型…</translation>
    </message>
    <message>
      <source>Choose the Solver</source>
      <translation>选择求解器</translation>
    </message>
    <message>
      <source>Choose the sheet, separator, decimal mark and so on yourself.</source>
      <translation>自行选择工作表、分隔符、小数点等。</translation>
    </message>
    <message>
      <source>Choose this by cross-validation, and again after each edit.</source>
      <translation>用交叉验证选择此值，每次编辑后重新选择。</translation>
    </message>
    <message>
      <source>Click a model. Ties list the simplest first.</source>
      <translation>单击即可使用该模型。并列时最简单的排在前面。</translation>
    </message>
    <message>
      <source>Click a row to open that fit.</source>
      <translation>点击一行即可打开该拟合。</translation>
    </message>
    <message>
      <source>Click to go to that step.</source>
      <translation>点击可跳到该步。</translation>
    </message>
    <message>
      <source>Click to set the degree.</source>
      <translation>点击可设定次数。</translation>
    </message>
    <message>
      <source>Click to set λ.</source>
      <translation>点击可设定 λ。</translation>
    </message>
    <message>
      <source>Close</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>Close this message.</source>
      <translation>关闭此消息。</translation>
    </message>
    <message>
      <source>Close this panel.</source>
      <translation>关闭此面板。</translation>
    </message>
    <message>
      <source>Coefficients</source>
      <translation>系数</translation>
    </message>
    <message>
      <source>Coefficients against λ</source>
      <translation>系数随 λ 的变化</translation>
    </message>
    <message>
      <source>Coefficients as CSV</source>
      <translation>系数（CSV）</translation>
    </message>
    <message>
      <source>Coefficients as text</source>
      <translation>系数（文本）</translation>
    </message>
    <message>
      <source>Coefficients, formulas, code, figures and reports.</source>
      <translation>系数、公式、代码、图和报告。</translation>
    </message>
    <message>
      <source>Column {number}</source>
      <translation>第 {number} 列</translation>
    </message>
    <message>
      <source>Columns</source>
      <translation>选列</translation>
    </message>
    <message>
      <source>Comma</source>
      <translation>逗号</translation>
    </message>
    <message>
      <source>Compare</source>
      <translation>比较</translation>
    </message>
    <message>
      <source>Compare…</source>
      <translation>比较…</translation>
    </message>
    <message>
      <source>Computed Column</source>
      <translation>计算列</translation>
    </message>
    <message>
      <source>Confidence Band</source>
      <translation>置信带</translation>
    </message>
    <message>
      <source>Contour map</source>
      <translation>等高线图</translation>
    </message>
    <message>
      <source>Cook's D</source>
      <translation>库克距离</translation>
    </message>
    <message>
      <source>Copied.</source>
      <translation>已复制。</translation>
    </message>
    <message>
      <source>Copy</source>
      <translation>复制</translation>
    </message>
    <message>
      <source>Copy Coefficients</source>
      <translation>复制系数</translation>
    </message>
    <message>
      <source>Copy Excel Formula</source>
      <translation>复制 Excel 公式</translation>
    </message>
    <message>
      <source>Copy Figure</source>
      <translation>复制图</translation>
    </message>
    <message>
      <source>Copy Selection</source>
      <translation>复制所选内容</translation>
    </message>
    <message>
      <source>Copy as Command</source>
      <translation>复制为命令</translation>
    </message>
    <message>
      <source>Copy as Python</source>
      <translation>复制为 Python</translation>
    </message>
    <message>
      <source>Copy the equation and coefficients with every digit.</source>
      <translation>以完整精度复制方程和系数。</translation>
    </message>
    <message>
      <source>Copy the table with every digit.</source>
      <translation>以完整精度复制表格。</translation>
    </message>
    <message>
      <source>Copying…</source>
      <translation>正在复制…</translation>
    </message>
    <message>
      <source>Correlation</source>
      <translation>相关系数</translation>
    </message>
    <message>
      <source>Covariance</source>
      <translation>协方差</translation>
    </message>
    <message>
      <source>Cross terms</source>
      <translation>交叉项</translation>
    </message>
    <message>
      <source>Cross-validated error</source>
      <translation>交叉验证误差</translation>
    </message>
    <message>
      <source>Current Column</source>
      <translation>当前列</translation>
    </message>
    <message>
      <source>Curve</source>
      <translation>曲线</translation>
    </message>
    <message>
      <source>Curve and bands as CSV</source>
      <translation>曲线与区间带（CSV）</translation>
    </message>
    <message>
      <source>Damped sine</source>
      <translation>阻尼正弦</translation>
    </message>
    <message>
      <source>Data</source>
      <translation>数据</translation>
    </message>
    <message>
      <source>Data and fitted curve</source>
      <translation>数据与拟合曲线</translation>
    </message>
    <message>
      <source>Data and projects</source>
      <translation>数据和项目</translation>
    </message>
    <message>
      <source>Data as CSV</source>
      <translation>数据（CSV）</translation>
    </message>
    <message>
      <source>Date order</source>
      <translation>日期顺序</translation>
    </message>
    <message>
      <source>Day, month, year</source>
      <translation>日、月、年</translation>
    </message>
    <message>
      <source>Days</source>
      <translation>日</translation>
    </message>
    <message>
      <source>Decimal mark</source>
      <translation>小数点</translation>
    </message>
    <message>
      <source>Decimals</source>
      <translation>小数</translation>
    </message>
    <message>
      <source>Default</source>
      <translation>默认</translation>
    </message>
    <message>
      <source>Degree</source>
      <translation>次数</translation>
    </message>
    <message>
      <source>Degree 0 through the origin leaves nothing to fit. Raise the degree.</source>
      <translation>过原点的 0 次多项式没有可拟合的参数。请提高次数。</translation>
    </message>
    <message>
      <source>Degree 9 tamed by ridge</source>
      <translation>用岭回归驯服 9 次多项式</translation>
    </message>
    <message>
      <source>Degree {degree}</source>
      <translation>{degree} 次多项式</translation>
    </message>
    <message>
      <source>Degree {degree} needs {needed} distinct x values, but the data have {found}. Lower the degree, add points or use a ridge penalty.</source>
      <translation>{degree} 次多项式需要 {needed} 个不同的 x 值，但数据中只有 {found} 个。请降低次数、添加点或使用岭惩罚。</translation>
    </message>
    <message>
      <source>Degree {degree} through the origin needs {needed} distinct non-zero x values, but the data have {found}. Lower the degree or add points.</source>
      <translation>过原点的 {degree} 次多项式需要 {needed} 个不同的非零 x 值，但数据中只有 {found} 个。请降低次数或添加点。</translation>
    </message>
    <message>
      <source>Degrees 0 and 1 are too stiff, and degree 9 follows the noise. Degree 3 comes closest to the true curve.</source>
      <translation>0 次和 1 次过于僵硬，9 次追随噪声。3 次最接近真实曲线。</translation>
    </message>
    <message>
      <source>Degrees of freedom</source>
      <translation>自由度</translation>
    </message>
    <message>
      <source>Delete</source>
      <translation>删除</translation>
    </message>
    <message>
      <source>Direction</source>
      <translation>方向</translation>
    </message>
    <message>
      <source>Discard</source>
      <translation>放弃</translation>
    </message>
    <message>
      <source>Dose-response, 4PL</source>
      <translation>剂量-反应，四参数</translation>
    </message>
    <message>
      <source>Dose-response, 4PL on log dose</source>
      <translation>剂量-反应，四参数（对数剂量）</translation>
    </message>
    <message>
      <source>Dose-response, 5PL</source>
      <translation>剂量-反应，五参数</translation>
    </message>
    <message>
      <source>Dose-response, mirrored 5PL</source>
      <translation>剂量-反应，镜像五参数</translation>
    </message>
    <message>
      <source>Double exponential decay</source>
      <translation>双指数衰减</translation>
    </message>
    <message>
      <source>Down</source>
      <translation>向下</translation>
    </message>
    <message>
      <source>Drag the edges to change the range.</source>
      <translation>拖动边界可改变范围。</translation>
    </message>
    <message>
      <source>Drag to pan, scroll to zoom, Ctrl-drag to select</source>
      <translation>拖动平移，滚轮缩放，按住 Ctrl 拖动框选</translation>
    </message>
    <message>
      <source>Drag to turn the surface</source>
      <translation>拖动可旋转曲面</translation>
    </message>
    <message>
      <source>Drag to turn the surface. The list above the plot has a contour map and slices.</source>
      <translation>拖动可旋转曲面。图上方的列表中还有等高线图和切片。</translation>
    </message>
    <message>
      <source>Draw each fit in a plot of its own.</source>
      <translation>把每个拟合画在各自的图中。</translation>
    </message>
    <message>
      <source>Draw this axis on a log scale. The fit stays the same.</source>
      <translation>以对数刻度绘制此轴。拟合不变。</translation>
    </message>
    <message>
      <source>Drawing…</source>
      <translation>正在绘图…</translation>
    </message>
    <message>
      <source>Drawn as Squares</source>
      <translation>画成正方形</translation>
    </message>
    <message>
      <source>Drawn as Sticks</source>
      <translation>画成竖线</translation>
    </message>
    <message>
      <source>Drop the start values.</source>
      <translation>清除初值。</translation>
    </message>
    <message>
      <source>E&amp;xamples</source>
      <translation>示例(&amp;X)</translation>
    </message>
    <message>
      <source>EC50</source>
      <translation>EC50</translation>
    </message>
    <message>
      <source>Each point needs {count} x value.|Each point needs {count} x values.</source>
      <translation>每个点需要 {count} 个 x 值。</translation>
    </message>
    <message>
      <source>Edit Cell</source>
      <translation>编辑单元格</translation>
    </message>
    <message>
      <source>Edit Formula…</source>
      <translation>编辑公式…</translation>
    </message>
    <message>
      <source>Edited; it was “{text}”. Put Back restores it.</source>
      <translation>已编辑，原值为“{text}”。可用“还原”恢复。</translation>
    </message>
    <message>
      <source>Encoding</source>
      <translation>编码</translation>
    </message>
    <message>
      <source>Epochs</source>
      <translation>轮数</translation>
    </message>
    <message>
      <source>Equation</source>
      <translation>方程</translation>
    </message>
    <message>
      <source>Error</source>
      <translation>误差</translation>
    </message>
    <message>
      <source>Error against degree</source>
      <translation>误差随次数的变化</translation>
    </message>
    <message>
      <source>Error against λ</source>
      <translation>误差随 λ 的变化</translation>
    </message>
    <message>
      <source>Error-function step</source>
      <translation>误差函数阶跃</translation>
    </message>
    <message>
      <source>Errors from Huber's covariance for M-estimates.</source>
      <translation>误差来自 M 估计的 Huber 协方差。</translation>
    </message>
    <message>
      <source>Errors from the density of the residuals at zero (Hall and Sheather).</source>
      <translation>误差来自残差在零处的密度（Hall–Sheather 方法）。</translation>
    </message>
    <message>
      <source>Errors from the known σ, not rescaled; intervals from the normal distribution.</source>
      <translation>误差来自已知的 σ，不作缩放；区间基于正态分布。</translation>
    </message>
    <message>
      <source>Errors in x and y</source>
      <translation>x 和 y 都有误差</translation>
    </message>
    <message>
      <source>Errors in x can only be weighed against errors in y, so a σ or weight column is needed too.</source>
      <translation>x 的误差须与 y 的误差相权衡，因此还需要 σ 列或权重列。</translation>
    </message>
    <message>
      <source>Errors in x need a fit with one x column.</source>
      <translation>x 有误差时只能使用一个 x 列。</translation>
    </message>
    <message>
      <source>Errors in x need least squares with no penalty.</source>
      <translation>x 有误差时只能使用无惩罚的最小二乘。</translation>
    </message>
    <message>
      <source>Errors scaled by the residual variance; intervals from Student's t.</source>
      <translation>误差按残差方差缩放；区间基于 t 分布。</translation>
    </message>
    <message>
      <source>Esc cancels the drag</source>
      <translation>按 Esc 取消拖动</translation>
    </message>
    <message>
      <source>Everything as JSON</source>
      <translation>全部结果（JSON）</translation>
    </message>
    <message>
      <source>Evidence</source>
      <translation>证据权重</translation>
    </message>
    <message>
      <source>Evidence and F tests need least-squares fits of the same rows, y and weights, with points to spare.</source>
      <translation>证据权重和 F 检验要求各拟合均为最小二乘，行、y 和权重相同，且点数有余。</translation>
    </message>
    <message>
      <source>Examples</source>
      <translation>示例</translation>
    </message>
    <message>
      <source>Excel formula</source>
      <translation>Excel 公式</translation>
    </message>
    <message>
      <source>Exclude</source>
      <translation>排除</translation>
    </message>
    <message>
      <source>Exponential decay</source>
      <translation>指数衰减</translation>
    </message>
    <message>
      <source>Exponential growth</source>
      <translation>指数增长</translation>
    </message>
    <message>
      <source>Exponential saturation</source>
      <translation>指数饱和</translation>
    </message>
    <message>
      <source>Export</source>
      <translation>导出</translation>
    </message>
    <message>
      <source>Exporting…</source>
      <translation>正在导出…</translation>
    </message>
    <message>
      <source>Export…</source>
      <translation>导出…</translation>
    </message>
    <message>
      <source>F</source>
      <translation>F</translation>
    </message>
    <message>
      <source>F test</source>
      <translation>F 检验</translation>
    </message>
    <message>
      <source>FWHM</source>
      <translation>半高全宽</translation>
    </message>
    <message>
      <source>Fi&amp;t</source>
      <translation>拟合(&amp;T)</translation>
    </message>
    <message>
      <source>Figure as PDF</source>
      <translation>图（PDF）</translation>
    </message>
    <message>
      <source>Figure as PNG</source>
      <translation>图（PNG）</translation>
    </message>
    <message>
      <source>Figure as SVG</source>
      <translation>图（SVG）</translation>
    </message>
    <message>
      <source>File</source>
      <translation>文件</translation>
    </message>
    <message>
      <source>Files</source>
      <translation>多个文件</translation>
    </message>
    <message>
      <source>Find Best Model</source>
      <translation>寻找最佳模型</translation>
    </message>
    <message>
      <source>Fit Again</source>
      <translation>重新拟合</translation>
    </message>
    <message>
      <source>Fit only the selected stretch of x, or the one in view.</source>
      <translation>只拟合所选的或当前可见的 x 区段。</translation>
    </message>
    <message>
      <source>Fit report</source>
      <translation>拟合报告</translation>
    </message>
    <message>
      <source>Fit several predictors, several y columns, or a curve for each group.</source>
      <translation>拟合多个自变量、多个 y 列，或每组一条曲线。</translation>
    </message>
    <message>
      <source>Fit the polynomials and the whole library, and rank them by AICc.</source>
      <translation>拟合各次多项式和整个模型库，并按 AICc 排序。</translation>
    </message>
    <message>
      <source>Fit the polynomials and the whole library, and rank them by evidence.</source>
      <translation>拟合各次多项式和整个模型库，并按证据强弱排序。</translation>
    </message>
    <message>
      <source>Fit the table on the clipboard.</source>
      <translation>拟合剪贴板中的表格。</translation>
    </message>
    <message>
      <source>Fitted</source>
      <translation>拟合值</translation>
    </message>
    <message>
      <source>Fitted from x = {low} to {high}.</source>
      <translation>拟合范围为 x = {low} 至 {high}。</translation>
    </message>
    <message>
      <source>Fitting these series together needs more than the limit of {most} parameters. Share more of them, or fit fewer series.</source>
      <translation>联合拟合这些系列所需的参数超过 {most} 个的上限。请共享更多参数或减少系列。</translation>
    </message>
    <message>
      <source>Fitting…</source>
      <translation>正在拟合…</translation>
    </message>
    <message>
      <source>Five measurements and their mean</source>
      <translation>五次测量及其平均值</translation>
    </message>
    <message>
      <source>Fixed</source>
      <translation>固定</translation>
    </message>
    <message>
      <source>Format</source>
      <translation>格式</translation>
    </message>
    <message>
      <source>Formula</source>
      <translation>公式</translation>
    </message>
    <message>
      <source>Formulas are solved by Levenberg-Marquardt; the other solvers are for polynomials.</source>
      <translation>公式用 Levenberg-Marquardt 法求解；其他求解器仅用于多项式。</translation>
    </message>
    <message>
      <source>From</source>
      <translation>起点</translation>
    </message>
    <message>
      <source>Gaussian peak</source>
      <translation>高斯峰</translation>
    </message>
    <message>
      <source>Gaussian peaks</source>
      <translation>多个高斯峰</translation>
    </message>
    <message>
      <source>Generate</source>
      <translation>生成</translation>
    </message>
    <message>
      <source>Generate Data</source>
      <translation>生成数据</translation>
    </message>
    <message>
      <source>Generate Data…</source>
      <translation>生成数据…</translation>
    </message>
    <message>
      <source>Give either {first} or {second}, not both.</source>
      <translation>{first} 和 {second} 只能指定其一。</translation>
    </message>
    <message>
      <source>Gompertz</source>
      <translation>Gompertz 曲线</translation>
    </message>
    <message>
      <source>Goodness of fit</source>
      <translation>拟合优度</translation>
    </message>
    <message>
      <source>Gradient descent</source>
      <translation>梯度下降</translation>
    </message>
    <message>
      <source>Group By</source>
      <translation>分组依据</translation>
    </message>
    <message>
      <source>Grouped by {name}</source>
      <translation>按 {name} 分组</translation>
    </message>
    <message>
      <source>Header row</source>
      <translation>表头行</translation>
    </message>
    <message>
      <source>Height</source>
      <translation>高度</translation>
    </message>
    <message>
      <source>Held value</source>
      <translation>固定值</translation>
    </message>
    <message>
      <source>Hill</source>
      <translation>希尔方程</translation>
    </message>
    <message>
      <source>Histogram</source>
      <translation>直方图</translation>
    </message>
    <message>
      <source>Hold Out as Test</source>
      <translation>留作测试集</translation>
    </message>
    <message>
      <source>Hours and minutes</source>
      <translation>时和分</translation>
    </message>
    <message>
      <source>How far the fit would move without the point. Above 1 is a lot.</source>
      <translation>去掉该点后拟合的变动程度。大于 1 即属很大。</translation>
    </message>
    <message>
      <source>How many peaks stand on the baseline.</source>
      <translation>基线上峰的个数。</translation>
    </message>
    <message>
      <source>How many readings each value is the mean of.</source>
      <translation>每个值是几次读数的平均。</translation>
    </message>
    <message>
      <source>How much the robust fit lets the point count, from 0 to 1.</source>
      <translation>稳健拟合给予该点的权重，介于 0 和 1 之间。</translation>
    </message>
    <message>
      <source>How strongly the point's x lets it pull the curve, from 0 to 1.</source>
      <translation>该点凭其 x 位置对曲线的拉动能力，介于 0 和 1 之间。</translation>
    </message>
    <message>
      <source>How to draw a fit in several predictors.</source>
      <translation>多个自变量的拟合以何种方式绘制。</translation>
    </message>
    <message>
      <source>Huber</source>
      <translation>Huber</translation>
    </message>
    <message>
      <source>Import Preview</source>
      <translation>导入预览</translation>
    </message>
    <message>
      <source>Import Preview…</source>
      <translation>导入预览…</translation>
    </message>
    <message>
      <source>In “{column}”, cells such as {example} can be read in more than one way.</source>
      <translation>“{column}”中形如 {example} 的单元格有多种读法。</translation>
    </message>
    <message>
      <source>In “{column}”, dates such as {example} do not show which field is the day.</source>
      <translation>在“{column}”中，{example} 这样的日期无法判断哪一项是日。</translation>
    </message>
    <message>
      <source>In “{column}”, the comma in {example} could mark decimals or thousands.</source>
      <translation>在“{column}”中，{example} 里的逗号可能是小数点，也可能是千位分隔符。</translation>
    </message>
    <message>
      <source>In “{column}”, the number in {example} could be a year or a day.</source>
      <translation>在“{column}”中，{example} 里的数字可能是年份，也可能是日。</translation>
    </message>
    <message>
      <source>In “{column}”, the point in {example} could mark decimals or thousands.</source>
      <translation>在“{column}”中，{example} 里的点可能是小数点，也可能是千位分隔符。</translation>
    </message>
    <message>
      <source>Include</source>
      <translation>纳入</translation>
    </message>
    <message>
      <source>Include Summary Rows</source>
      <translation>包含汇总行</translation>
    </message>
    <message>
      <source>Include products of different predictors.</source>
      <translation>包含不同自变量的乘积项。</translation>
    </message>
    <message>
      <source>Insert Row</source>
      <translation>插入行</translation>
    </message>
    <message>
      <source>Intervals, tests and correlations.</source>
      <translation>区间、检验和相关系数。</translation>
    </message>
    <message>
      <source>It is unclear what “{text}” multiplies. Add brackets, as in 1/(2x) or e^(2x), or write *.</source>
      <translation>不清楚“{text}”与哪一部分相乘。请加括号，如 1/(2x) 或 e^(2x)，或写出 *。</translation>
    </message>
    <message>
      <source>Its weight</source>
      <translation>读数的权重</translation>
    </message>
    <message>
      <source>Its σ</source>
      <translation>读数的 σ</translation>
    </message>
    <message>
      <source>Keep the data, edits, fits and view in one file.</source>
      <translation>把数据、编辑、拟合和视图保存在一个文件中。</translation>
    </message>
    <message>
      <source>Keep this fit in view while you try another.</source>
      <translation>尝试其他拟合时，保留此拟合的显示。</translation>
    </message>
    <message>
      <source>LaTeX equation</source>
      <translation>LaTeX 方程</translation>
    </message>
    <message>
      <source>Language</source>
      <translation>语言 / Language</translation>
    </message>
    <message>
      <source>Lasso</source>
      <translation>Lasso</translation>
    </message>
    <message>
      <source>Lay out the normal equations for these data.</source>
      <translation>列出这些数据的正规方程。</translation>
    </message>
    <message>
      <source>Learning rate</source>
      <translation>学习率</translation>
    </message>
    <message>
      <source>Least absolute deviations</source>
      <translation>最小绝对偏差</translation>
    </message>
    <message>
      <source>Least squares</source>
      <translation>最小二乘</translation>
    </message>
    <message>
      <source>Left</source>
      <translation>向左</translation>
    </message>
    <message>
      <source>Left out, not converged: {models}.</source>
      <translation>未收敛，未参与排序：{models}。</translation>
    </message>
    <message>
      <source>Left out, undetermined by these data: {models}.</source>
      <translation>数据不足以确定，未参与排序：{models}。</translation>
    </message>
    <message>
      <source>Left out, with a pole or spike between the points: {models}.</source>
      <translation>数据点之间有极点或尖峰，未参与排序：{models}。</translation>
    </message>
    <message>
      <source>Legend</source>
      <translation>图例</translation>
    </message>
    <message>
      <source>Let precise points count for more: by a column of σ or of weights, or by a rule.</source>
      <translation>让精确的点占更大比重：按 σ 列、权重列或某种规则。</translation>
    </message>
    <message>
      <source>Level</source>
      <translation>置信水平</translation>
    </message>
    <message>
      <source>Levenberg-Marquardt</source>
      <translation>Levenberg-Marquardt</translation>
    </message>
    <message>
      <source>Leverage</source>
      <translation>杠杆值</translation>
    </message>
    <message>
      <source>Leverage and Cook's Distance in the Table</source>
      <translation>在表中显示杠杆值和库克距离</translation>
    </message>
    <message>
      <source>Like AICc, with a heavier charge on large samples.</source>
      <translation>与 AICc 类似，但在大样本时对参数的惩罚更重。</translation>
    </message>
    <message>
      <source>Line {line} has {found} cells under {named} names. Quote any numbers that contain commas, or set the header row to read the line as it is.</source>
      <translation>第 {line} 行有 {found} 个单元格，而列名只有 {named} 个。请给含逗号的数字加引号，或指定表头行以按原样读取。</translation>
    </message>
    <message>
      <source>Lines such as 1,5 could be two whole numbers or one with a decimal comma.</source>
      <translation>1,5 这样的行可能是两个整数，也可能是一个以逗号为小数点的数。</translation>
    </message>
    <message>
      <source>Lock Data</source>
      <translation>锁定数据</translation>
    </message>
    <message>
      <source>Log x</source>
      <translation>x 对数轴</translation>
    </message>
    <message>
      <source>Log y</source>
      <translation>y 对数轴</translation>
    </message>
    <message>
      <source>Log-normal peak</source>
      <translation>对数正态峰</translation>
    </message>
    <message>
      <source>Logarithm</source>
      <translation>对数</translation>
    </message>
    <message>
      <source>Logistic</source>
      <translation>逻辑斯蒂曲线</translation>
    </message>
    <message>
      <source>Lorentzian peak</source>
      <translation>洛伦兹峰</translation>
    </message>
    <message>
      <source>Lorentzian peaks</source>
      <translation>多个洛伦兹峰</translation>
    </message>
    <message>
      <source>Loss</source>
      <translation>损失</translation>
    </message>
    <message>
      <source>Losses other than least squares resist outliers.</source>
      <translation>最小二乘以外的损失函数能抵抗离群值。</translation>
    </message>
    <message>
      <source>Lower limit</source>
      <translation>下限</translation>
    </message>
    <message>
      <source>MATLAB calls a function by its file's name, and “{name}” is no valid name for it. Use one such as {suggestion}.m.</source>
      <translation>MATLAB 按文件名调用函数，而“{name}”不是有效的函数名。请使用 {suggestion}.m 之类的名称。</translation>
    </message>
    <message>
      <source>MATLAB function</source>
      <translation>MATLAB 函数</translation>
    </message>
    <message>
      <source>Make noisy points from any formula.</source>
      <translation>由任意公式生成带噪声的点。</translation>
    </message>
    <message>
      <source>Make the curve pass through x = 0, y = 0.</source>
      <translation>使曲线经过 x = 0、y = 0。</translation>
    </message>
    <message>
      <source>Make the same fit on many files.</source>
      <translation>对多个文件做同样的拟合。</translation>
    </message>
    <message>
      <source>Michaelis-Menten</source>
      <translation>米氏方程</translation>
    </message>
    <message>
      <source>Minutes and seconds</source>
      <translation>分和秒</translation>
    </message>
    <message>
      <source>Misfit plus a charge for each parameter. On the same data, lower is better.</source>
      <translation>失拟程度加上对每个参数的惩罚。同一数据下越小越好。</translation>
    </message>
    <message>
      <source>Model</source>
      <translation>模型</translation>
    </message>
    <message>
      <source>Models</source>
      <translation>模型列表</translation>
    </message>
    <message>
      <source>Month, day, year</source>
      <translation>月、日、年</translation>
    </message>
    <message>
      <source>Move Point</source>
      <translation>移动点</translation>
    </message>
    <message>
      <source>Name</source>
      <translation>名称</translation>
    </message>
    <message>
      <source>Near 1 when the model and the σ are right.</source>
      <translation>模型和 σ 都正确时接近 1。</translation>
    </message>
    <message>
      <source>Neighbouring residuals agree, so the model misses part of the shape, or the noise is correlated. Either way the errors are too small.</source>
      <translation>相邻残差彼此相关，说明模型遗漏了部分形状，或噪声存在相关性。两种情况下误差都偏小。</translation>
    </message>
    <message>
      <source>New</source>
      <translation>新建</translation>
    </message>
    <message>
      <source>New reading</source>
      <translation>新读数</translation>
    </message>
    <message>
      <source>Next Point</source>
      <translation>下一个点</translation>
    </message>
    <message>
      <source>No numbers were found. The data need at least one column of numbers.</source>
      <translation>未找到数字。数据至少需要一列数字。</translation>
    </message>
    <message>
      <source>No x in the data's range gives y = {y}.</source>
      <translation>数据范围内没有使 y = {y} 的 x。</translation>
    </message>
    <message>
      <source>Noise</source>
      <translation>噪声</translation>
    </message>
    <message>
      <source>None</source>
      <translation>无</translation>
    </message>
    <message>
      <source>Normal Q-Q Plot</source>
      <translation>正态 Q-Q 图</translation>
    </message>
    <message>
      <source>Normal equations</source>
      <translation>正规方程</translation>
    </message>
    <message>
      <source>Normal score</source>
      <translation>正态分位数</translation>
    </message>
    <message>
      <source>Not Drawn on the Fit</source>
      <translation>不画在拟合图上</translation>
    </message>
    <message>
      <source>Note: {text}</source>
      <translation>注意：{text}</translation>
    </message>
    <message>
      <source>Nudge Point</source>
      <translation>微移点</translation>
    </message>
    <message>
      <source>OK</source>
      <translation>确定</translation>
    </message>
    <message>
      <source>Observed against predicted</source>
      <translation>观测值对预测值</translation>
    </message>
    <message>
      <source>One column</source>
      <translation>单列</translation>
    </message>
    <message>
      <source>One point, row {row}, decides the fit. Check it, or compare the fit without it.</source>
      <translation>第 {row} 行的一个点左右了拟合。请检查该点，或比较去掉它之后的结果。</translation>
    </message>
    <message>
      <source>Only “y =” may stand on the left. To fit ln(y), add a computed column.</source>
      <translation>等号左边只能是“y =”。要拟合 ln(y)，请添加计算列。</translation>
    </message>
    <message>
      <source>Open</source>
      <translation>打开</translation>
    </message>
    <message>
      <source>Open Recent</source>
      <translation>最近打开</translation>
    </message>
    <message>
      <source>Open a data file or a project.</source>
      <translation>打开数据文件或项目。</translation>
    </message>
    <message>
      <source>Open…</source>
      <translation>打开…</translation>
    </message>
    <message>
      <source>Orientation</source>
      <translation>方向</translation>
    </message>
    <message>
      <source>Orthogonal-distance regression, with the σ of x from “{name}”.</source>
      <translation>正交距离回归，x 的 σ 取自“{name}”。</translation>
    </message>
    <message>
      <source>Outliers</source>
      <translation>离群值</translation>
    </message>
    <message>
      <source>Outline where a new reading would probably fall.</source>
      <translation>勾画新读数可能落入的范围。</translation>
    </message>
    <message>
      <source>Overrides what the reader found.</source>
      <translation>替代自动识别的结果。</translation>
    </message>
    <message>
      <source>Overwrite</source>
      <translation>覆盖</translation>
    </message>
    <message>
      <source>Overwriting it loses those changes.</source>
      <translation>覆盖将丢失那些更改。</translation>
    </message>
    <message>
      <source>Parameter</source>
      <translation>参数</translation>
    </message>
    <message>
      <source>Parameters</source>
      <translation>参数</translation>
    </message>
    <message>
      <source>Paste</source>
      <translation>粘贴</translation>
    </message>
    <message>
      <source>Paste as New Data</source>
      <translation>粘贴为新数据</translation>
    </message>
    <message>
      <source>Paste it into any cell. It reads x from A2, and further predictors from B2 onward.</source>
      <translation>可粘贴到任意单元格。x 取自 A2，其余自变量依次取自 B2 及其右侧。</translation>
    </message>
    <message>
      <source>Pasting…</source>
      <translation>正在粘贴…</translation>
    </message>
    <message>
      <source>Pause</source>
      <translation>暂停</translation>
    </message>
    <message>
      <source>Peaks</source>
      <translation>峰数</translation>
    </message>
    <message>
      <source>Pearson's points with York's uncertainties. The line weighs each point's errors in both directions.</source>
      <translation>Pearson 的数据点配以 York 的不确定度。直线同时权衡每个点在两个方向上的误差。</translation>
    </message>
    <message>
      <source>Penalise</source>
      <translation>惩罚对象</translation>
    </message>
    <message>
      <source>Penalty</source>
      <translation>惩罚</translation>
    </message>
    <message>
      <source>Pin This Fit</source>
      <translation>保留此拟合</translation>
    </message>
    <message>
      <source>Pin this fit beside others, or find the best model.</source>
      <translation>保留此拟合以便比较，或寻找最佳模型。</translation>
    </message>
    <message>
      <source>Pin this fit, then try another model.</source>
      <translation>先保留此拟合，再尝试其他模型。</translation>
    </message>
    <message>
      <source>Pinned Fits Side by Side</source>
      <translation>并排显示保留的拟合</translation>
    </message>
    <message>
      <source>Pinned fit</source>
      <translation>保留的拟合</translation>
    </message>
    <message>
      <source>Pinned fits</source>
      <translation>保留的拟合</translation>
    </message>
    <message>
      <source>Plain powers of x would cancel too many digits to reproduce this curve, so the equation is written about the data.</source>
      <translation>用 x 的普通幂次表示会抵消过多有效数字，无法重现此曲线，因此方程以数据为中心写出。</translation>
    </message>
    <message>
      <source>Play</source>
      <translation>播放</translation>
    </message>
    <message>
      <source>Point</source>
      <translation>句点</translation>
    </message>
    <message>
      <source>Points</source>
      <translation>点数</translation>
    </message>
    <message>
      <source>Points and residuals as CSV</source>
      <translation>数据点与残差（CSV）</translation>
    </message>
    <message>
      <source>Points less parameters; effective ones under a penalty.</source>
      <translation>点数减去参数个数；有惩罚时为有效自由度。</translation>
    </message>
    <message>
      <source>Polynomial</source>
      <translation>多项式</translation>
    </message>
    <message>
      <source>Power law</source>
      <translation>幂函数</translation>
    </message>
    <message>
      <source>Power law with offset</source>
      <translation>带偏移的幂函数</translation>
    </message>
    <message>
      <source>Predict</source>
      <translation>预测</translation>
    </message>
    <message>
      <source>Predict y at given x, or read unknowns off a calibration.</source>
      <translation>由给定的 x 预测 y，或由校准曲线反求未知量。</translation>
    </message>
    <message>
      <source>Predicted</source>
      <translation>预测值</translation>
    </message>
    <message>
      <source>Prediction</source>
      <translation>预测</translation>
    </message>
    <message>
      <source>Prediction Band</source>
      <translation>预测带</translation>
    </message>
    <message>
      <source>Predictors (x)</source>
      <translation>自变量（x）</translation>
    </message>
    <message>
      <source>Predict…</source>
      <translation>预测…</translation>
    </message>
    <message>
      <source>Press Play. Adam gathers speed, overshoots and swings back to the same optimum.</source>
      <translation>点击“播放”。Adam 逐渐加速，冲过头后又摆回同一个最优解。</translation>
    </message>
    <message>
      <source>Press Play. The loss falls fast and then crawls to the optimum that least squares finds in one step.</source>
      <translation>点击“播放”。损失先迅速下降，再缓慢逼近最小二乘一步就能求得的最优解。</translation>
    </message>
    <message>
      <source>Preview</source>
      <translation>预览</translation>
    </message>
    <message>
      <source>Previous Point</source>
      <translation>上一个点</translation>
    </message>
    <message>
      <source>Progress</source>
      <translation>进度</translation>
    </message>
    <message>
      <source>Project</source>
      <translation>项目</translation>
    </message>
    <message>
      <source>Pseudo-Voigt peak</source>
      <translation>赝 Voigt 峰</translation>
    </message>
    <message>
      <source>Put Back</source>
      <translation>还原</translation>
    </message>
    <message>
      <source>Python function</source>
      <translation>Python 函数</translation>
    </message>
    <message>
      <source>Quit</source>
      <translation>退出</translation>
    </message>
    <message>
      <source>RSS</source>
      <translation>残差平方和</translation>
    </message>
    <message>
      <source>Raise the degree to 9 and drag a point. Then tame the curve with ridge λ, or let Auto choose.</source>
      <translation>把次数提高到 9，再拖动一个点。然后用岭参数 λ 让曲线平缓，或交给“自动”选择。</translation>
    </message>
    <message>
      <source>Range</source>
      <translation>范围</translation>
    </message>
    <message>
      <source>Rank</source>
      <translation>名次</translation>
    </message>
    <message>
      <source>Ranked models</source>
      <translation>模型排名</translation>
    </message>
    <message>
      <source>Rational, linear</source>
      <translation>一次有理式</translation>
    </message>
    <message>
      <source>Rational, quadratic</source>
      <translation>二次有理式</translation>
    </message>
    <message>
      <source>Ratios</source>
      <translation>比值</translation>
    </message>
    <message>
      <source>Read the data file again, keeping the model and columns.</source>
      <translation>重新读取数据文件，保留模型和所选的列。</translation>
    </message>
    <message>
      <source>Read y from x, or x from a measured y.</source>
      <translation>由 x 求 y，或由测得的 y 求 x。</translation>
    </message>
    <message>
      <source>Readings</source>
      <translation>读数</translation>
    </message>
    <message>
      <source>Reading…</source>
      <translation>正在读取…</translation>
    </message>
    <message>
      <source>Reciprocal</source>
      <translation>倒数</translation>
    </message>
    <message>
      <source>Redo</source>
      <translation>重做</translation>
    </message>
    <message>
      <source>Reload</source>
      <translation>重新载入</translation>
    </message>
    <message>
      <source>Reloading drops your edits and exclusions.</source>
      <translation>重新加载将丢弃您的编辑和排除。</translation>
    </message>
    <message>
      <source>Remove</source>
      <translation>移除</translation>
    </message>
    <message>
      <source>Remove Saved Model</source>
      <translation>移除已保存的模型</translation>
    </message>
    <message>
      <source>Remove Saved Model…</source>
      <translation>移除已保存的模型…</translation>
    </message>
    <message>
      <source>Rename Column</source>
      <translation>重命名列</translation>
    </message>
    <message>
      <source>Rename…</source>
      <translation>重命名…</translation>
    </message>
    <message>
      <source>Replicates</source>
      <translation>重复次数</translation>
    </message>
    <message>
      <source>Replicates must be a whole number of at least 1, not {value}.</source>
      <translation>重复次数须为不小于 1 的整数，不能是 {value}。</translation>
    </message>
    <message>
      <source>Report as HTML</source>
      <translation>报告（HTML）</translation>
    </message>
    <message>
      <source>Report as PDF</source>
      <translation>报告（PDF）</translation>
    </message>
    <message>
      <source>Rescale the errors by the scatter of the points, as for weights.</source>
      <translation>像使用权重时一样，按数据点的离散程度缩放误差。</translation>
    </message>
    <message>
      <source>Reset Layout</source>
      <translation>重置布局</translation>
    </message>
    <message>
      <source>Reset Zoom</source>
      <translation>重置缩放</translation>
    </message>
    <message>
      <source>Residual</source>
      <translation>残差</translation>
    </message>
    <message>
      <source>Residual SD</source>
      <translation>残差标准差</translation>
    </message>
    <message>
      <source>Residuals</source>
      <translation>残差</translation>
    </message>
    <message>
      <source>Resolution</source>
      <translation>分辨率</translation>
    </message>
    <message>
      <source>Restore</source>
      <translation>恢复</translation>
    </message>
    <message>
      <source>Restrict Range</source>
      <translation>限定范围</translation>
    </message>
    <message>
      <source>Result</source>
      <translation>结果</translation>
    </message>
    <message>
      <source>Return the selected points, or all, to their original values.</source>
      <translation>把所选的点（未选时为全部）恢复为原值。</translation>
    </message>
    <message>
      <source>Ridge λ</source>
      <translation>岭参数 λ</translation>
    </message>
    <message>
      <source>Right</source>
      <translation>向右</translation>
    </message>
    <message>
      <source>Rise and decay</source>
      <translation>先升后降</translation>
    </message>
    <message>
      <source>Row</source>
      <translation>行</translation>
    </message>
    <message>
      <source>Row {row} has no {name}. Fill it in or exclude the row.</source>
      <translation>第 {row} 行没有 {name}。请补上或排除该行。</translation>
    </message>
    <message>
      <source>Row {row} has {name} = {value}, but it must be positive and finite. Correct it or exclude the row.</source>
      <translation>第 {row} 行的 {name} = {value}，但它须为有限的正数。请更正或排除该行。</translation>
    </message>
    <message>
      <source>Row {row} needs an x uncertainty of 0 or more. Correct it or exclude the row.</source>
      <translation>第 {row} 行的 x 不确定度须不小于 0。请更正或排除该行。</translation>
    </message>
    <message>
      <source>Row {row}: {values}</source>
      <translation>第 {row} 行：{values}</translation>
    </message>
    <message>
      <source>Rows are numbers and ranges, such as 3,7-9, not {value}.</source>
      <translation>行须写成行号或区间，如 3,7-9，不能是 {value}。</translation>
    </message>
    <message>
      <source>R²</source>
      <translation>R²</translation>
    </message>
    <message>
      <source>R² less what extra parameters would gain by chance.</source>
      <translation>R² 扣除多余参数偶然带来的增益。</translation>
    </message>
    <message>
      <source>Save As…</source>
      <translation>另存为…</translation>
    </message>
    <message>
      <source>Save Data As…</source>
      <translation>数据另存为…</translation>
    </message>
    <message>
      <source>Save Model</source>
      <translation>保存模型</translation>
    </message>
    <message>
      <source>Save Model…</source>
      <translation>保存模型…</translation>
    </message>
    <message>
      <source>Save Project</source>
      <translation>保存项目</translation>
    </message>
    <message>
      <source>Save Project As…</source>
      <translation>项目另存为…</translation>
    </message>
    <message>
      <source>Save as CSV…</source>
      <translation>保存为 CSV…</translation>
    </message>
    <message>
      <source>Save your changes as a project first?</source>
      <translation>是否先将更改保存为项目？</translation>
    </message>
    <message>
      <source>Saved {name}</source>
      <translation>已保存 {name}</translation>
    </message>
    <message>
      <source>Save…</source>
      <translation>保存…</translation>
    </message>
    <message>
      <source>Saving…</source>
      <translation>正在保存…</translation>
    </message>
    <message>
      <source>Say which: {options}.</source>
      <translation>请指明：{options}。</translation>
    </message>
    <message>
      <source>Scaled coefficients make a penalty free of units; raw ones are the textbook's.</source>
      <translation>惩罚缩放后的系数与单位无关；惩罚原始系数则是教科书的做法。</translation>
    </message>
    <message>
      <source>Search models</source>
      <translation>搜索模型</translation>
    </message>
    <message>
      <source>Seed</source>
      <translation>随机种子</translation>
    </message>
    <message>
      <source>Select All</source>
      <translation>全选</translation>
    </message>
    <message>
      <source>Select: {what}</source>
      <translation>选择：{what}</translation>
    </message>
    <message>
      <source>Semicolon</source>
      <translation>分号</translation>
    </message>
    <message>
      <source>Separator</source>
      <translation>分隔符</translation>
    </message>
    <message>
      <source>Series</source>
      <translation>系列</translation>
    </message>
    <message>
      <source>Series (y)</source>
      <translation>系列（y）</translation>
    </message>
    <message>
      <source>Several Columns</source>
      <translation>多列</translation>
    </message>
    <message>
      <source>Several…</source>
      <translation>多列…</translation>
    </message>
    <message>
      <source>Shade where the true curve probably lies.</source>
      <translation>用阴影标出真实曲线可能所在的范围。</translation>
    </message>
    <message>
      <source>Shared</source>
      <translation>共享</translation>
    </message>
    <message>
      <source>Shared parameters need a fixed model with no penalty.</source>
      <translation>共享参数要求模型固定且没有惩罚。</translation>
    </message>
    <message>
      <source>Sharing a parameter needs several series: a group column or several y.</source>
      <translation>共享参数需要多个系列：一个分组列或多个 y。</translation>
    </message>
    <message>
      <source>Sharing {names}: {test}; {verdict}.</source>
      <translation>共享 {names}：{test}；{verdict}。</translation>
    </message>
    <message>
      <source>Sheet</source>
      <translation>工作表</translation>
    </message>
    <message>
      <source>Sheet {name}</source>
      <translation>工作表 {name}</translation>
    </message>
    <message>
      <source>Show Working</source>
      <translation>显示计算过程</translation>
    </message>
    <message>
      <source>Show all the points.</source>
      <translation>显示全部点。</translation>
    </message>
    <message>
      <source>Show the curve after this many steps.</source>
      <translation>显示迭代这么多步之后的曲线。</translation>
    </message>
    <message>
      <source>Shown rounded to the error, and copied whole.</source>
      <translation>显示时按误差舍入，复制时保留完整精度。</translation>
    </message>
    <message>
      <source>Side by side</source>
      <translation>并排显示</translation>
    </message>
    <message>
      <source>Sine</source>
      <translation>正弦</translation>
    </message>
    <message>
      <source>Sine at degrees 0, 1, 3 and 9</source>
      <translation>用 0、1、3、9 次拟合正弦</translation>
    </message>
    <message>
      <source>Skipped lines</source>
      <translation>跳过的行</translation>
    </message>
    <message>
      <source>Slice</source>
      <translation>切片</translation>
    </message>
    <message>
      <source>Solver</source>
      <translation>求解器</translation>
    </message>
    <message>
      <source>Solving for x needs a fit with one x column.</source>
      <translation>反求 x 要求拟合只有一个 x 列。</translation>
    </message>
    <message>
      <source>Some models are left out.</source>
      <translation>部分模型未参与排序。</translation>
    </message>
    <message>
      <source>Something went wrong ({error}). Your data are safe, and the details are in {path}.</source>
      <translation>出现了错误（{error}）。您的数据安然无恙，详情见 {path}。</translation>
    </message>
    <message>
      <source>Sort</source>
      <translation>排序</translation>
    </message>
    <message>
      <source>Sort Ascending</source>
      <translation>升序排列</translation>
    </message>
    <message>
      <source>Sort Descending</source>
      <translation>降序排列</translation>
    </message>
    <message>
      <source>Sorting…</source>
      <translation>正在排序…</translation>
    </message>
    <message>
      <source>Source: {name}</source>
      <translation>来源：{name}</translation>
    </message>
    <message>
      <source>Space</source>
      <translation>空格</translation>
    </message>
    <message>
      <source>Spread</source>
      <translation>波动</translation>
    </message>
    <message>
      <source>Start</source>
      <translation>初值</translation>
    </message>
    <message>
      <source>Start values, fixed values and bounds belong to a formula, not to a polynomial. Write it as a formula, such as a+b*x.</source>
      <translation>初值、固定值和界限只适用于公式，不适用于多项式。请写成公式，如 a+b*x。</translation>
    </message>
    <message>
      <source>Statistics</source>
      <translation>统计量</translation>
    </message>
    <message>
      <source>Statistics…</source>
      <translation>统计量…</translation>
    </message>
    <message>
      <source>Status</source>
      <translation>状态</translation>
    </message>
    <message>
      <source>Std. error</source>
      <translation>标准误</translation>
    </message>
    <message>
      <source>Step</source>
      <translation>步数</translation>
    </message>
    <message>
      <source>Step {step}: loss {loss}, which is {excess} above the optimum.</source>
      <translation>第 {step} 步：损失 {loss}，比最优值高 {excess}。</translation>
    </message>
    <message>
      <source>Stop, and keep what has been found.</source>
      <translation>停止，并保留已得到的结果。</translation>
    </message>
    <message>
      <source>Stretched exponential</source>
      <translation>拉伸指数</translation>
    </message>
    <message>
      <source>Studentised</source>
      <translation>学生化残差</translation>
    </message>
    <message>
      <source>Substrate inhibition</source>
      <translation>底物抑制</translation>
    </message>
    <message>
      <source>Summary rows</source>
      <translation>汇总行</translation>
    </message>
    <message>
      <source>Swap rows and columns.</source>
      <translation>互换行与列。</translation>
    </message>
    <message>
      <source>Swap the selected fit with the current one.</source>
      <translation>将所选拟合与当前拟合互换。</translation>
    </message>
    <message>
      <source>System</source>
      <translation>跟随系统</translation>
    </message>
    <message>
      <source>Tab</source>
      <translation>制表符</translation>
    </message>
    <message>
      <source>Table</source>
      <translation>表格</translation>
    </message>
    <message>
      <source>Table {number}</source>
      <translation>表格 {number}</translation>
    </message>
    <message>
      <source>Tax against sales</source>
      <translation>税额与销售额</translation>
    </message>
    <message>
      <source>Tax at degrees 1, 2, 3 and 6</source>
      <translation>用 1、2、3、6 次拟合税额</translation>
    </message>
    <message>
      <source>Ten points of a sine</source>
      <translation>正弦曲线上的十个点</translation>
    </message>
    <message>
      <source>Test error</source>
      <translation>测试误差</translation>
    </message>
    <message>
      <source>The JCAMP-DX data are damaged, cut off or of an unsupported form ({reason}).</source>
      <translation>JCAMP-DX 数据已损坏、不完整或格式不受支持（{reason}）。</translation>
    </message>
    <message>
      <source>The block has {found} columns, but there is room for {count}. Paste it further left, or as new data.</source>
      <translation>数据块有 {found} 列，但这里只容得下 {count} 列。请粘贴到更靠左的位置，或粘贴为新数据。</translation>
    </message>
    <message>
      <source>The chance of a χ² this large if the model and the σ are right.</source>
      <translation>模型和 σ 都正确时，出现这么大的 χ² 的概率。</translation>
    </message>
    <message>
      <source>The chance of an F this large if x told nothing about y.</source>
      <translation>x 与 y 无关时，出现这么大的 F 的概率。</translation>
    </message>
    <message>
      <source>The coefficients c solve {equation}, where X has a row for each point and the columns {terms}.</source>
      <translation>系数 c 是 {equation} 的解，其中 X 的每一行对应一个点，各列为 {terms}。</translation>
    </message>
    <message>
      <source>The coefficients would not fit in a floating-point number. Lower the degree or change the units of x.</source>
      <translation>系数超出浮点数的表示范围。请降低次数或改变 x 的单位。</translation>
    </message>
    <message>
      <source>The column on the horizontal axis.</source>
      <translation>作为横轴的列。</translation>
    </message>
    <message>
      <source>The column that the curve is fitted to.</source>
      <translation>曲线要拟合的列。</translation>
    </message>
    <message>
      <source>The column “{name}” could not be read as numbers: it has text such as “{example}”.</source>
      <translation>无法将“{name}”列读作数字：其中含有“{example}”之类的文本。</translation>
    </message>
    <message>
      <source>The column “{name}” has formulas with no saved values, such as {example}. Open the workbook in a spreadsheet program and save it again.</source>
      <translation>“{name}”列含有未保存计算结果的公式，如 {example}。请在电子表格程序中打开该工作簿并重新保存。</translation>
    </message>
    <message>
      <source>The column “{name}” has no numbers. Choose another.</source>
      <translation>“{name}”列没有数字。请另选一列。</translation>
    </message>
    <message>
      <source>The column “{name}” mixes units ({names}). Write all its numbers in one.</source>
      <translation>“{name}”列混用了多种单位（{names}）。请把这一列的数值统一为一种单位。</translation>
    </message>
    <message>
      <source>The confidence level must lie between 0 and 1, such as 0.95, not {value}.</source>
      <translation>置信水平须介于 0 和 1 之间，如 0.95，不能是 {value}。</translation>
    </message>
    <message>
      <source>The confidence level of every band and interval.</source>
      <translation>所有区间带和区间的置信水平。</translation>
    </message>
    <message>
      <source>The curve is flat, so y does not determine x. Choose a model with a slope.</source>
      <translation>曲线是水平的，无法由 y 确定 x。请选择有斜率的模型。</translation>
    </message>
    <message>
      <source>The curve passes through every point, so it is overfitting any noise, and nothing is left to estimate errors from.</source>
      <translation>曲线经过了每一个点，因此对噪声过拟合，也没有剩余信息可用来估计误差。</translation>
    </message>
    <message>
      <source>The curve passes through every point.</source>
      <translation>曲线经过了每一个点。</translation>
    </message>
    <message>
      <source>The data are asymmetric the other way: the model {model} fits better, with RSS {rss}.</source>
      <translation>数据的不对称方向相反：模型 {model} 拟合得更好，RSS 为 {rss}。</translation>
    </message>
    <message>
      <source>The data do not bound the x that gives y = {y}.</source>
      <translation>数据无法限定使 y = {y} 的 x 的范围。</translation>
    </message>
    <message>
      <source>The data do not determine {names}: it has no effect on the curve.|{names} are redundant: the data determine only a combination of them. Fix or remove one.</source>
      <translation>数据无法确定 {names}：它对曲线没有影响。|{names} 是冗余的：数据只能确定它们的组合。请固定或去掉其中一个。</translation>
    </message>
    <message>
      <source>The data exceed the limit of {gigabytes} GB. Split the file.</source>
      <translation>数据超过 {gigabytes} GB 的上限。请拆分文件。</translation>
    </message>
    <message>
      <source>The data file itself is never changed.</source>
      <translation>数据文件本身永远不会被改动。</translation>
    </message>
    <message>
      <source>The data have changed since this ranking.</source>
      <translation>排名之后数据已有变动。</translation>
    </message>
    <message>
      <source>The data lie far from x = 0, so the equation is written about {origin}, with other values of {names} than those listed for x = 0.</source>
      <translation>数据远离 x = 0，因此方程以 {origin} 为原点书写，其中 {names} 的值与表中 x = 0 处的值不同。</translation>
    </message>
    <message>
      <source>The default is exact; the others show how the textbooks do it.</source>
      <translation>默认求解器是精确的；其余的用于演示教科书中的方法。</translation>
    </message>
    <message>
      <source>The default solver finds the exact answer in one step. Choose another to watch it work.</source>
      <translation>默认求解器一步即得精确解。另选一个即可观察求解过程。</translation>
    </message>
    <message>
      <source>The degree must be a whole number from 0 to {most}, or auto, not {value}.</source>
      <translation>次数须为 0 至 {most} 的整数或 auto，不能是 {value}。</translation>
    </message>
    <message>
      <source>The error in predicting points that the fit has not seen. Lower is better.</source>
      <translation>预测未参与拟合的点时的误差。越小越好。</translation>
    </message>
    <message>
      <source>The error on the rows that are held out.</source>
      <translation>留作测试的各行上的误差。</translation>
    </message>
    <message>
      <source>The file has more than the limit of {most} columns. Remove some.</source>
      <translation>文件的列数超过 {most} 的上限。请删除一些列。</translation>
    </message>
    <message>
      <source>The file has more than the limit of {most} rows. Split it.</source>
      <translation>文件的行数超过 {most} 的上限。请拆分文件。</translation>
    </message>
    <message>
      <source>The file is empty. Choose one that holds a table of numbers.</source>
      <translation>文件是空的。请选择含有数字表格的文件。</translation>
    </message>
    <message>
      <source>The file is not a table: its one column seems to interleave {count} signals. Export it as a table, or read the column as it is.</source>
      <translation>此文件不是表格：其唯一的一列似乎交错存放着 {count} 个信号。请导出为表格，或按原样读取该列。</translation>
    </message>
    <message>
      <source>The final coefficients have {digits} right digits.</source>
      <translation>最终系数有 {digits} 位数字正确。</translation>
    </message>
    <message>
      <source>The fit did not converge, so these values are not a minimum. Try a simpler model, or give start values.</source>
      <translation>拟合未收敛，这些值并非极小点。请尝试更简单的模型，或给出初值。</translation>
    </message>
    <message>
      <source>The fit was cancelled, so there is no result. Choose Fit Again.</source>
      <translation>拟合已取消，没有结果。请点击“重新拟合”。</translation>
    </message>
    <message>
      <source>The formula chains more than the limit of {most} operations.</source>
      <translation>公式中连续的运算超过 {most} 个的上限。</translation>
    </message>
    <message>
      <source>The formula divides by the temperature, which must be in kelvin, but “{name}” is not. For °C write (x+273.15) in place of x.</source>
      <translation>公式以温度作除数，温度必须以开尔文为单位，但“{name}”不是。若为 °C，请用 (x+273.15) 代替 x。</translation>
    </message>
    <message>
      <source>The formula ends too soon.</source>
      <translation>公式没有写完。</translation>
    </message>
    <message>
      <source>The formula has more than the limit of {most} parameters.</source>
      <translation>公式的参数超过 {most} 个的上限。</translation>
    </message>
    <message>
      <source>The formula has no parameter to fit. Use a letter for each unknown.</source>
      <translation>公式中没有可拟合的参数。请用字母表示每个未知数。</translation>
    </message>
    <message>
      <source>The formula has no x. Did you mean {suggestion}?</source>
      <translation>公式中没有 x。您是指 {suggestion} 吗？</translation>
    </message>
    <message>
      <source>The formula has {length} characters, and Excel takes {most}. Export a workbook or code, or choose a smaller model.</source>
      <translation>公式有 {length} 个字符，而 Excel 最多接受 {most} 个。请导出工作簿或代码，或选择较小的模型。</translation>
    </message>
    <message>
      <source>The formula has {needed} free parameters, but there are only {found} points. Add points, or fix a parameter.</source>
      <translation>公式有 {needed} 个自由参数，但只有 {found} 个点。请添加点或固定某个参数。</translation>
    </message>
    <message>
      <source>The formula is longer than the limit of {most} characters.</source>
      <translation>公式长度超过 {most} 个字符的上限。</translation>
    </message>
    <message>
      <source>The formula is nested deeper than the limit of {most} levels.</source>
      <translation>公式嵌套超过 {most} 层的上限。</translation>
    </message>
    <message>
      <source>The formula is too long for Excel, so fitted values are plain numbers.</source>
      <translation>公式超出 Excel 的长度上限，因此拟合值为普通数值。</translation>
    </message>
    <message>
      <source>The formula is undefined in row {rows}. Exclude it or change the formula.|The formula is undefined in {count} rows: {rows}. Exclude them or change the formula.</source>
      <translation>公式在第 {rows} 行无定义。请排除该行或修改公式。|公式在 {count} 行中无定义：{rows}。请排除这些行或修改公式。</translation>
    </message>
    <message>
      <source>The formula uses the group column “{name}”, whose value is text in this series. Group by a column of numbers, or rename the parameter.</source>
      <translation>公式使用了分组列“{name}”，但它在此系列中的值是文本。请按数值列分组，或重命名该参数。</translation>
    </message>
    <message>
      <source>The highest power of x: 0 is the mean, 1 a line, 2 a parabola.</source>
      <translation>x 的最高次幂：0 为平均值，1 为直线，2 为抛物线。</translation>
    </message>
    <message>
      <source>The lasso drops terms from a polynomial; a formula has none to drop.</source>
      <translation>Lasso 用于去掉多项式中的项；公式没有可去掉的项。</translation>
    </message>
    <message>
      <source>The lasso gives no errors or intervals.</source>
      <translation>Lasso 不给出误差和区间。</translation>
    </message>
    <message>
      <source>The learning rate must be positive, and epochs a whole number from 1 to {most}.</source>
      <translation>学习率须为正数，轮数须为 1 至 {most} 的整数。</translation>
    </message>
    <message>
      <source>The level that makes the total area of the squares least is the mean. Drag a point to see it follow.</source>
      <translation>使各正方形总面积最小的水平线就是平均值。拖动一个点，看它如何跟随。</translation>
    </message>
    <message>
      <source>The line with the names, counted from 1; 0 for none.</source>
      <translation>列名所在的行，从 1 数起；0 表示没有列名。</translation>
    </message>
    <message>
      <source>The model has no parameter {name}. Its parameters are: {names}.</source>
      <translation>模型没有参数 {name}。它的参数是：{names}。</translation>
    </message>
    <message>
      <source>The most steps to take.</source>
      <translation>最多迭代的步数。</translation>
    </message>
    <message>
      <source>The name {path} does not say which format to write. Add --format.</source>
      <translation>无法从文件名 {path} 判断格式。请加上 --format。</translation>
    </message>
    <message>
      <source>The normal equations lost digits: about {digits} are right, of the 16 that a number holds.</source>
      <translation>正规方程损失了精度：浮点数的 16 位数字中约有 {digits} 位正确。</translation>
    </message>
    <message>
      <source>The normal equations lost every digit on these data. Use the default solver.</source>
      <translation>正规方程在这些数据上损失了全部有效数字。请使用默认求解器。</translation>
    </message>
    <message>
      <source>The number of peaks must be from 1 to the limit of {most}, not {value}.</source>
      <translation>峰数必须在 1 到上限 {most} 之间，而不是 {value}。</translation>
    </message>
    <message>
      <source>The number of points in the fit.</source>
      <translation>参与拟合的点数。</translation>
    </message>
    <message>
      <source>The numbers are too large or too small to square (beyond about 1e±130). Change their units.</source>
      <translation>数值过大或过小（超出约 1e±130），无法求平方。请改变单位。</translation>
    </message>
    <message>
      <source>The penalty is on the coefficients of x mapped onto [-1, 1].</source>
      <translation>惩罚作用于把 x 映射到 [-1, 1] 之后的系数。</translation>
    </message>
    <message>
      <source>The penalty is on the printed coefficients.</source>
      <translation>惩罚作用于所显示的系数。</translation>
    </message>
    <message>
      <source>The prediction band needs a new reading's σ or weight.</source>
      <translation>预测带需要新读数的 σ 或权重。</translation>
    </message>
    <message>
      <source>The predictor on the horizontal axis of the slice and the residuals.</source>
      <translation>切片图和残差图横轴上的自变量。</translation>
    </message>
    <message>
      <source>The project file has changed since it was opened or saved here.</source>
      <translation>自在此处打开或保存以来，项目文件已被更改。</translation>
    </message>
    <message>
      <source>The project is damaged or cut off ({reason}). Open an earlier copy.</source>
      <translation>项目已损坏或被截断（{reason}）。请打开较早的副本。</translation>
    </message>
    <message>
      <source>The project is in format {version}, from a newer lsqgui. Upgrade to open it.</source>
      <translation>项目的格式版本为 {version}，来自更新的 lsqgui。请升级后再打开。</translation>
    </message>
    <message>
      <source>The residuals curve, so the model misses part of the shape. Add a term, or try another model.</source>
      <translation>残差呈弯曲趋势，说明模型遗漏了部分形状。请增加一项，或尝试其他模型。</translation>
    </message>
    <message>
      <source>The residuals curve, so the model misses part of the shape. Try a higher degree or another model.</source>
      <translation>残差呈弯曲趋势，说明模型遗漏了部分形状。请尝试更高的次数或其他模型。</translation>
    </message>
    <message>
      <source>The root mean square of the residuals of the fitted points.</source>
      <translation>参与拟合各点残差的均方根。</translation>
    </message>
    <message>
      <source>The rows have changed in the file. Save your changes as a project first?</source>
      <translation>文件中的行已更改。是否先将您的更改保存为项目？</translation>
    </message>
    <message>
      <source>The share of the variation in y that the curve explains.</source>
      <translation>y 的变异中可由曲线解释的比例。</translation>
    </message>
    <message>
      <source>The sheet “{name}” has a duration of over 999,999,999 days. Format that cell as a number.</source>
      <translation>工作表“{name}”中有超过 999,999,999 天的时长。请将该单元格设为数字格式。</translation>
    </message>
    <message>
      <source>The size of each step. Too large a one diverges.</source>
      <translation>每一步的步长。过大会导致发散。</translation>
    </message>
    <message>
      <source>The slope is cov(x, y) / var(x) = {ratio}.</source>
      <translation>斜率为 cov(x, y) / var(x) = {ratio}。</translation>
    </message>
    <message>
      <source>The solver diverged after {epochs} epochs. Lower the learning rate.</source>
      <translation>求解器在 {epochs} 轮后发散。请降低学习率。</translation>
    </message>
    <message>
      <source>The solver had not converged after {epochs} epochs. Raise the epochs or change the learning rate.</source>
      <translation>求解器在 {epochs} 轮后仍未收敛。请增加轮数或调整学习率。</translation>
    </message>
    <message>
      <source>The spread of the residuals grows toward one end. Weights would give truer errors.</source>
      <translation>残差的离散程度向一端增大。加权可得到更可靠的误差。</translation>
    </message>
    <message>
      <source>The spread of the weighted residuals grows toward one end, so these weights do not match the scatter. Try other weights, or none.</source>
      <translation>加权残差的离散程度向一端增大，说明这些权重与实际离散不符。请尝试其他权重，或不加权。</translation>
    </message>
    <message>
      <source>The start values led to no usable minimum, so this is the one that the search found.</source>
      <translation>由所给初值未找到可用的极小点，因此这里给出的是搜索得到的结果。</translation>
    </message>
    <message>
      <source>The sum of the squared residuals, each in units of its σ.</source>
      <translation>各残差除以其 σ 之后的平方和。</translation>
    </message>
    <message>
      <source>The sum of the weighted squared residuals.</source>
      <translation>加权残差的平方和。</translation>
    </message>
    <message>
      <source>The table has no column names, and its first row is in order, so each variable could be a row or a column.</source>
      <translation>表格没有列名，且第一行是有序的，因此每个变量可能是一行，也可能是一列。</translation>
    </message>
    <message>
      <source>The table spans more than the limit of {most} cells. Remove unused ones.</source>
      <translation>表格的单元格数超过 {most} 的上限。请删除无用的单元格。</translation>
    </message>
    <message>
      <source>The term {names} adds nothing to the others on these data. Remove its column, or lower the degree.</source>
      <translation>在这些数据上，{names} 项没有提供额外信息。请去掉该列或降低次数。</translation>
    </message>
    <message>
      <source>The textbook solvers handle squared errors in y for one curve, with or without ridge.</source>
      <translation>教科书求解器只处理单条曲线在 y 方向的平方误差，可带岭惩罚。</translation>
    </message>
    <message>
      <source>The typical distance of a point from the curve.</source>
      <translation>数据点到曲线的典型距离。</translation>
    </message>
    <message>
      <source>The variation explained, against the noise.</source>
      <translation>已解释的变异与噪声之比。</translation>
    </message>
    <message>
      <source>The weight {rule} is infinite or negative in row {row}. Exclude that row or choose other weights.</source>
      <translation>权重 {rule} 在第 {row} 行为无穷大或负数。请排除该行或选择其他权重。</translation>
    </message>
    <message>
      <source>The window needs system libraries that are missing ({names}). Install them with: {command}</source>
      <translation>窗口所需的系统库缺失（{names}）。请用以下命令安装：{command}</translation>
    </message>
    <message>
      <source>The workbook has these results, the data, live formulas and a chart.</source>
      <translation>工作簿包含这些结果、数据、可实时计算的公式和图表。</translation>
    </message>
    <message>
      <source>The workbook is damaged, cut off or protected ({reason}). Save it again.</source>
      <translation>工作簿已损坏、被截断或受保护（{reason}）。请重新保存。</translation>
    </message>
    <message>
      <source>The working is shown for a polynomial of up to {count} terms.</source>
      <translation>仅对不超过 {count} 项的多项式显示计算过程。</translation>
    </message>
    <message>
      <source>The {name} format needs a file. Add -o PATH.</source>
      <translation>{name} 格式需要写入文件。请加上 -o PATH。</translation>
    </message>
    <message>
      <source>The {name} format takes one input file. For several, use text, json or csv.</source>
      <translation>{name} 格式只接受一个输入文件。多个文件请用 text、json 或 csv。</translation>
    </message>
    <message>
      <source>The σ or weight of the new reading, which its interval needs.</source>
      <translation>新读数的 σ 或权重，计算其区间时需要。</translation>
    </message>
    <message>
      <source>There are no points to fit. Add some, include some, or widen the range.</source>
      <translation>没有可拟合的点。请添加或纳入一些点，或扩大范围。</translation>
    </message>
    <message>
      <source>There is no column {position}; the table has {count}. For a column named {position}, write name:{position}.</source>
      <translation>没有第 {position} 列；表格共有 {count} 列。若列名就是 {position}，请写 name:{position}。</translation>
    </message>
    <message>
      <source>There is no column “{name}”. The columns are: {names}.</source>
      <translation>没有“{name}”列。现有的列为：{names}。</translation>
    </message>
    <message>
      <source>There is no column “{text}”.</source>
      <translation>没有“{text}”列。</translation>
    </message>
    <message>
      <source>There is no display to open a window on. Use lsqgui fit, which needs none.</source>
      <translation>没有可用于打开窗口的显示环境。请使用无需显示的 lsqgui fit。</translation>
    </message>
    <message>
      <source>There is no function {text}. To multiply, write {text}*(…).</source>
      <translation>没有函数 {text}。若要相乘，请写 {text}*(…)。</translation>
    </message>
    <message>
      <source>There is no row {row}; the table has {count}.</source>
      <translation>没有第 {row} 行；表格共有 {count} 行。</translation>
    </message>
    <message>
      <source>There is no sheet “{name}”. The sheets are: {names}.</source>
      <translation>没有工作表“{name}”。现有的工作表为：{names}。</translation>
    </message>
    <message>
      <source>There is no table {number}; the file has {count}.</source>
      <translation>没有表格 {number}；文件中共有 {count} 个。</translation>
    </message>
    <message>
      <source>There is no text encoding called {name}. Try utf-8, gb18030 or cp1252.</source>
      <translation>没有名为 {name} 的文本编码。请尝试 utf-8、gb18030 或 cp1252。</translation>
    </message>
    <message>
      <source>There is not enough memory for these data. Close other programs or split the file.</source>
      <translation>内存不足以处理这些数据。请关闭其他程序或拆分文件。</translation>
    </message>
    <message>
      <source>These are for least squares.</source>
      <translation>这些是最小二乘的结果。</translation>
    </message>
    <message>
      <source>These data are in no file as they stand. Save a project first.</source>
      <translation>当前的数据尚未保存在任何文件中。请先保存项目。</translation>
    </message>
    <message>
      <source>These terms are exactly collinear, so their effects cannot be told apart: {names}. Remove one, or use a ridge penalty.</source>
      <translation>以下各项完全共线，无法区分各自的作用：{names}。请去掉其中一项，或使用岭惩罚。</translation>
    </message>
    <message>
      <source>This file is {name}, not a table of numbers. Export the data as CSV or xlsx.</source>
      <translation>此文件是 {name}，不是数字表格。请将数据导出为 CSV 或 xlsx。</translation>
    </message>
    <message>
      <source>This fit is more than plain least squares, so its c differs from that solution.</source>
      <translation>此拟合不是普通最小二乘，因此其 c 与该解不同。</translation>
    </message>
    <message>
      <source>This fit is overfitting: it follows the noise, and predicts left-out points much worse than a simpler one.</source>
      <translation>此拟合已过拟合：它追随噪声，对留出点的预测远不如更简单的模型。</translation>
    </message>
    <message>
      <source>This format needs an expression, and the Python function {name} could not be traced to one. Export the curve as CSV, or give the model as a formula.</source>
      <translation>此格式需要表达式，而 Python 函数 {name} 无法转换为表达式。请将曲线导出为 CSV，或以公式给出模型。</translation>
    </message>
    <message>
      <source>This is a binary file, not text or a workbook. Export the data as CSV or xlsx.</source>
      <translation>这是二进制文件，不是文本或工作簿。请将数据导出为 CSV 或 xlsx。</translation>
    </message>
    <message>
      <source>This is the first series.</source>
      <translation>这是第一个系列。</translation>
    </message>
    <message>
      <source>This is the minimum nearest to the start values. Without them there is a better one, with RSS {rss}.</source>
      <translation>这是离初值最近的极小点。不用初值可找到更好的极小点，其残差平方和为 {rss}。</translation>
    </message>
    <message>
      <source>This model needs doses, but “{name}” has negative values. If it is the logarithm of the dose, choose “Dose-response, 4PL on log dose” (4pl-log), or fit against a computed column 10^x.</source>
      <translation>此模型需要剂量，但“{name}”含有负值。若它是剂量的对数，请选择“剂量-反应，四参数（对数剂量）”（4pl-log），或以计算列 10^x 作为 x。</translation>
    </message>
    <message>
      <source>This model needs doses, but “{name}” is a logarithm. Choose “Dose-response, 4PL on log dose” (4pl-log), or fit against a computed column 10^x.</source>
      <translation>此模型需要剂量，但“{name}”是对数。请选择“剂量-反应，四参数（对数剂量）”（4pl-log），或以计算列 10^x 作为 x。</translation>
    </message>
    <message>
      <source>This model needs kelvin, but “{name}” looks like °C. Add the unit to the column's name, as in “T (°C)” or “T (K)”, or fit against x+273.15.</source>
      <translation>此模型需要开尔文温度，但“{name}”看起来是 °C。请在列名中注明单位，如“T (°C)”或“T (K)”，或以 x+273.15 作为 x。</translation>
    </message>
    <message>
      <source>This panel needs a polynomial fit of up to {count} rows.</source>
      <translation>此面板需要不超过 {count} 行的多项式拟合。</translation>
    </message>
    <message>
      <source>This polynomial has {count} terms; the limit is {most}. Lower the degree.</source>
      <translation>此多项式有 {count} 项，上限为 {most}。请降低次数。</translation>
    </message>
    <message>
      <source>This view needs exactly two predictors.</source>
      <translation>此视图需要恰好两个自变量。</translation>
    </message>
    <message>
      <source>This “{text}” is never closed.</source>
      <translation>这个“{text}”没有闭合。</translation>
    </message>
    <message>
      <source>Thousands</source>
      <translation>千位分隔</translation>
    </message>
    <message>
      <source>Through the origin</source>
      <translation>过原点</translation>
    </message>
    <message>
      <source>Tick to make the parameter common to all series.</source>
      <translation>勾选后，所有系列共用该参数。</translation>
    </message>
    <message>
      <source>Title</source>
      <translation>标题</translation>
    </message>
    <message>
      <source>To</source>
      <translation>终点</translation>
    </message>
    <message>
      <source>Toolbar</source>
      <translation>工具栏</translation>
    </message>
    <message>
      <source>Training error</source>
      <translation>训练误差</translation>
    </message>
    <message>
      <source>Transpose</source>
      <translation>转置</translation>
    </message>
    <message>
      <source>Two bad points pull least squares down; the bisquare fit fades them out. Drag any point far away.</source>
      <translation>两个坏点把最小二乘直线拉低；双平方拟合则将它们淡化。试把任意一点拖到远处。</translation>
    </message>
    <message>
      <source>Two columns</source>
      <translation>两列</translation>
    </message>
    <message>
      <source>Two or more spaces</source>
      <translation>两个或更多空格</translation>
    </message>
    <message>
      <source>Two series with a shared parameter</source>
      <translation>共享参数的两个系列</translation>
    </message>
    <message>
      <source>Type Range…</source>
      <translation>输入范围…</translation>
    </message>
    <message>
      <source>Type a Formula</source>
      <translation>输入公式</translation>
    </message>
    <message>
      <source>Type a formula…</source>
      <translation>输入公式…</translation>
    </message>
    <message>
      <source>Type a range such as 0:10, 0: or :10.</source>
      <translation>输入范围，如 0:10、0: 或 :10。</translation>
    </message>
    <message>
      <source>Type a value to fit from there. None is needed.</source>
      <translation>输入一个值，从该处开始拟合。可以不填。</translation>
    </message>
    <message>
      <source>Type a value to hold the parameter there.</source>
      <translation>输入一个值，将参数固定于此。</translation>
    </message>
    <message>
      <source>Type or paste values, one to a line.</source>
      <translation>输入或粘贴数值，每行一个。</translation>
    </message>
    <message>
      <source>Type or paste {names}, one to a line</source>
      <translation>输入或粘贴 {names}，每行一个</translation>
    </message>
    <message>
      <source>Under ridge the spread shows noise only, not the bias that the penalty adds.</source>
      <translation>岭回归的波动只反映噪声，不含惩罚带来的偏差。</translation>
    </message>
    <message>
      <source>Undo</source>
      <translation>撤销</translation>
    </message>
    <message>
      <source>Unpin the selected fit.</source>
      <translation>不再保留所选拟合。</translation>
    </message>
    <message>
      <source>Unsaved work from {time} was found.</source>
      <translation>发现 {time} 未保存的工作。</translation>
    </message>
    <message>
      <source>Untick to exclude the row from the fit.</source>
      <translation>取消勾选可将该行排除在拟合之外。</translation>
    </message>
    <message>
      <source>Untitled</source>
      <translation>未命名</translation>
    </message>
    <message>
      <source>Up</source>
      <translation>向上</translation>
    </message>
    <message>
      <source>Upper limit</source>
      <translation>上限</translation>
    </message>
    <message>
      <source>Use</source>
      <translation>采用</translation>
    </message>
    <message>
      <source>Use as</source>
      <translation>用作</translation>
    </message>
    <message>
      <source>Use the Better Minimum</source>
      <translation>采用更好的极小点</translation>
    </message>
    <message>
      <source>Validation</source>
      <translation>验证</translation>
    </message>
    <message>
      <source>Value</source>
      <translation>值</translation>
    </message>
    <message>
      <source>Values</source>
      <translation>数值</translation>
    </message>
    <message>
      <source>Values at x = 0 cannot be represented, so the table and the equation give {names} at {origin}.</source>
      <translation>x = 0 处的值无法表示，因此表格和方程给出的是 {origin} 处的 {names}。</translation>
    </message>
    <message>
      <source>Variables in columns</source>
      <translation>每列一个变量</translation>
    </message>
    <message>
      <source>Variables in rows</source>
      <translation>每行一个变量</translation>
    </message>
    <message>
      <source>Variance inflation</source>
      <translation>方差膨胀因子</translation>
    </message>
    <message>
      <source>View</source>
      <translation>视图</translation>
    </message>
    <message>
      <source>Watch gradient descent and others converge.</source>
      <translation>观察梯度下降等方法如何收敛。</translation>
    </message>
    <message>
      <source>Watch the curve converge.</source>
      <translation>观察曲线如何收敛。</translation>
    </message>
    <message>
      <source>Weibull</source>
      <translation>威布尔曲线</translation>
    </message>
    <message>
      <source>Weight</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>Weights</source>
      <translation>权重</translation>
    </message>
    <message>
      <source>Weights and outliers</source>
      <translation>权重与离群值</translation>
    </message>
    <message>
      <source>Weights from {name}</source>
      <translation>权重取自 {name}</translation>
    </message>
    <message>
      <source>Weights {rule} from “{name}”.</source>
      <translation>权重为 {rule}，取自“{name}”。</translation>
    </message>
    <message>
      <source>Weights {rule}.</source>
      <translation>权重为 {rule}。</translation>
    </message>
    <message>
      <source>What Was Read</source>
      <translation>读取情况</translation>
    </message>
    <message>
      <source>Where this predictor is held for the slice.</source>
      <translation>切片时该自变量所固定的位置。</translation>
    </message>
    <message>
      <source>Which numbers to show.</source>
      <translation>显示哪些数值。</translation>
    </message>
    <message>
      <source>Which series to show.</source>
      <translation>显示哪个系列。</translation>
    </message>
    <message>
      <source>Whole Range</source>
      <translation>全部范围</translation>
    </message>
    <message>
      <source>Width</source>
      <translation>宽度</translation>
    </message>
    <message>
      <source>With several x columns, write {names}.</source>
      <translation>有多个 x 列时，请写 {names}。</translation>
    </message>
    <message>
      <source>Workbook</source>
      <translation>工作簿</translation>
    </message>
    <message>
      <source>Working</source>
      <translation>计算过程</translation>
    </message>
    <message>
      <source>Working…</source>
      <translation>正在计算…</translation>
    </message>
    <message>
      <source>Write a row for each file, with every digit.</source>
      <translation>以完整精度为每个文件写出一行。</translation>
    </message>
    <message>
      <source>Write this as name=value, such as a=1, not {value}.</source>
      <translation>请写成 名称=值 的形式，如 a=1，不能是 {value}。</translation>
    </message>
    <message>
      <source>Year</source>
      <translation>年份</translation>
    </message>
    <message>
      <source>Year, month, day</source>
      <translation>年、月、日</translation>
    </message>
    <message>
      <source>Years</source>
      <translation>年份</translation>
    </message>
    <message>
      <source>Zoom In</source>
      <translation>放大</translation>
    </message>
    <message>
      <source>Zoom Out</source>
      <translation>缩小</translation>
    </message>
    <message>
      <source>area</source>
      <translation>面积</translation>
    </message>
    <message>
      <source>click to add a point</source>
      <translation>单击添加点</translation>
    </message>
    <message>
      <source>click to select it</source>
      <translation>单击选中</translation>
    </message>
    <message>
      <source>dates read as day, month, year</source>
      <translation>日期按日、月、年读取</translation>
    </message>
    <message>
      <source>dates read as month, day, year</source>
      <translation>日期按月、日、年读取</translation>
    </message>
    <message>
      <source>dates read as year, month, day</source>
      <translation>日期按年、月、日读取</translation>
    </message>
    <message>
      <source>days since {origin}</source>
      <translation>自 {origin} 起的天数</translation>
    </message>
    <message>
      <source>decimal commas</source>
      <translation>以逗号为小数点</translation>
    </message>
    <message>
      <source>double-click to add a point</source>
      <translation>双击添加点</translation>
    </message>
    <message>
      <source>doubling time</source>
      <translation>倍增时间</translation>
    </message>
    <message>
      <source>drag to move it, with Shift along one axis</source>
      <translation>拖动可移动，按住 Shift 沿单轴移动</translation>
    </message>
    <message>
      <source>edited</source>
      <translation>已编辑</translation>
    </message>
    <message>
      <source>extrapolated</source>
      <translation>外推</translation>
    </message>
    <message>
      <source>frequency</source>
      <translation>频率</translation>
    </message>
    <message>
      <source>half-life</source>
      <translation>半衰期</translation>
    </message>
    <message>
      <source>held out</source>
      <translation>留作测试</translation>
    </message>
    <message>
      <source>hours since {origin}</source>
      <translation>自 {origin} 起的小时数</translation>
    </message>
    <message>
      <source>influential</source>
      <translation>强影响点</translation>
    </message>
    <message>
      <source>initial slope</source>
      <translation>初始斜率</translation>
    </message>
    <message>
      <source>interval leaves the data</source>
      <translation>区间超出数据范围</translation>
    </message>
    <message>
      <source>lasso</source>
      <translation>Lasso</translation>
    </message>
    <message>
      <source>log</source>
      <translation>对数</translation>
    </message>
    <message>
      <source>median</source>
      <translation>中位数</translation>
    </message>
    <message>
      <source>minutes since {origin}</source>
      <translation>自 {origin} 起的分钟数</translation>
    </message>
    <message>
      <source>neither</source>
      <translation>都不用</translation>
    </message>
    <message>
      <source>none</source>
      <translation>无解</translation>
    </message>
    <message>
      <source>not fitted</source>
      <translation>未参与拟合</translation>
    </message>
    <message>
      <source>now</source>
      <translation>当前</translation>
    </message>
    <message>
      <source>observed = predicted</source>
      <translation>观测值 = 预测值</translation>
    </message>
    <message>
      <source>off</source>
      <translation>关闭</translation>
    </message>
    <message>
      <source>optimum</source>
      <translation>最适值</translation>
    </message>
    <message>
      <source>or drop a file here, or click in the plot to place points</source>
      <translation>或将文件拖放到此处，或在图中单击以放置点</translation>
    </message>
    <message>
      <source>out of date</source>
      <translation>已过时</translation>
    </message>
    <message>
      <source>p of F</source>
      <translation>F 的 p 值</translation>
    </message>
    <message>
      <source>p of χ²</source>
      <translation>χ² 的 p 值</translation>
    </message>
    <message>
      <source>peak time</source>
      <translation>达峰时间</translation>
    </message>
    <message>
      <source>period</source>
      <translation>周期</translation>
    </message>
    <message>
      <source>points in “{name}” read as thousands</source>
      <translation>“{name}”中的点已读作千位分隔符</translation>
    </message>
    <message>
      <source>quality factor</source>
      <translation>品质因数</translation>
    </message>
    <message>
      <source>raw coefficients</source>
      <translation>原始系数</translation>
    </message>
    <message>
      <source>reading</source>
      <translation>读数</translation>
    </message>
    <message>
      <source>residual {value}</source>
      <translation>残差 {value}</translation>
    </message>
    <message>
      <source>ridge</source>
      <translation>岭参数</translation>
    </message>
    <message>
      <source>row</source>
      <translation>行号</translation>
    </message>
    <message>
      <source>rows read as columns</source>
      <translation>已将行按列读取</translation>
    </message>
    <message>
      <source>scaled coefficients</source>
      <translation>缩放后的系数</translation>
    </message>
    <message>
      <source>seconds since {origin}</source>
      <translation>自 {origin} 起的秒数</translation>
    </message>
    <message>
      <source>sheet “{sheet}” (also: {names})</source>
      <translation>工作表“{sheet}”（另有：{names}）</translation>
    </message>
    <message>
      <source>steepest slope</source>
      <translation>最大斜率</translation>
    </message>
    <message>
      <source>table {number} of {count}</source>
      <translation>表格 {number}（共 {count} 个）</translation>
    </message>
    <message>
      <source>the data allow this</source>
      <translation>数据支持共享</translation>
    </message>
    <message>
      <source>the last line is short, so the file may be cut off</source>
      <translation>最后一行较短，文件可能被截断</translation>
    </message>
    <message>
      <source>the series differ in it</source>
      <translation>各系列在此参数上有差异</translation>
    </message>
    <message>
      <source>the solver's step</source>
      <translation>求解器的当前一步</translation>
    </message>
    <message>
      <source>through the origin</source>
      <translation>过原点</translation>
    </message>
    <message>
      <source>time constant</source>
      <translation>时间常数</translation>
    </message>
    <message>
      <source>times continue past midnight</source>
      <translation>时间跨过了午夜</translation>
    </message>
    <message>
      <source>true curve</source>
      <translation>真实曲线</translation>
    </message>
    <message>
      <source>values in “{name}” filled down</source>
      <translation>“{name}”中的值已向下填充</translation>
    </message>
    <message>
      <source>vs. {other}: {test}</source>
      <translation>相对于 {other}：{test}</translation>
    </message>
    <message>
      <source>x column</source>
      <translation>x 列</translation>
    </message>
    <message>
      <source>x from y</source>
      <translation>由 y 求 x</translation>
    </message>
    <message>
      <source>x label</source>
      <translation>x 轴标签</translation>
    </message>
    <message>
      <source>y column</source>
      <translation>y 列</translation>
    </message>
    <message>
      <source>y from x</source>
      <translation>由 x 求 y</translation>
    </message>
    <message>
      <source>y is what the formula gives, so it cannot be part of it. Rename it.</source>
      <translation>y 是公式的结果，不能出现在公式中。请换个名称。</translation>
    </message>
    <message>
      <source>y label</source>
      <translation>y 轴标签</translation>
    </message>
    <message>
      <source>y less the curve.</source>
      <translation>y 减去曲线的值。</translation>
    </message>
    <message>
      <source>{count} added</source>
      <translation>添加 {count} 个</translation>
    </message>
    <message>
      <source>{count} deleted</source>
      <translation>删除 {count} 个</translation>
    </message>
    <message>
      <source>{count} edited</source>
      <translation>编辑 {count} 个</translation>
    </message>
    <message>
      <source>{count} excluded</source>
      <translation>排除 {count} 个</translation>
    </message>
    <message>
      <source>{count} held out</source>
      <translation>留作测试 {count} 个</translation>
    </message>
    <message>
      <source>{count} number in “{name}” read without its flag|{count} numbers in “{name}” read without their flags</source>
      <translation>“{name}”中有 {count} 个数字已去掉标记后读入</translation>
    </message>
    <message>
      <source>{count} other line skipped|{count} other lines skipped</source>
      <translation>跳过其他 {count} 行</translation>
    </message>
    <message>
      <source>{count} point with {name} ≤ 0 is at the edge|{count} points with {name} ≤ 0 are at the edge</source>
      <translation>{count} 个 {name} ≤ 0 的点画在边缘</translation>
    </message>
    <message>
      <source>{count} point|{count} points</source>
      <translation>{count} 个点</translation>
    </message>
    <message>
      <source>{count} prediction lies outside the data's range.|{count} predictions lie outside the data's range.</source>
      <translation>有 {count} 个预测超出数据范围。</translation>
    </message>
    <message>
      <source>{count} row has no {name}|{count} rows have no {name}</source>
      <translation>{count} 行缺少 {name}</translation>
    </message>
    <message>
      <source>{count} row|{count} rows</source>
      <translation>{count} 行</translation>
    </message>
    <message>
      <source>{count} selected</source>
      <translation>选中 {count} 个</translation>
    </message>
    <message>
      <source>{count} summary row left out (row {rows})|{count} summary rows left out (rows {rows})</source>
      <translation>已排除 {count} 个汇总行（第 {rows} 行）</translation>
    </message>
    <message>
      <source>{count} title line skipped|{count} title lines skipped</source>
      <translation>跳过 {count} 行标题</translation>
    </message>
    <message>
      <source>{level}% confidence</source>
      <translation>{level}% 置信区间</translation>
    </message>
    <message>
      <source>{level}% confidence band</source>
      <translation>{level}% 置信带</translation>
    </message>
    <message>
      <source>{level}% prediction</source>
      <translation>{level}% 预测区间</translation>
    </message>
    <message>
      <source>{level}% prediction band</source>
      <translation>{level}% 预测带</translation>
    </message>
    <message>
      <source>{level}% variability</source>
      <translation>{level}% 波动区间</translation>
    </message>
    <message>
      <source>{level}% variability band</source>
      <translation>{level}% 波动带</translation>
    </message>
    <message>
      <source>{names} is poorly determined: quite different values fit as well.|{names} are poorly determined: quite different values fit as well.</source>
      <translation>{names} 难以确定：相差很大的值也能拟合得同样好。</translation>
    </message>
    <message>
      <source>{names} sits at a bound, so it has no error.|{names} sit at bounds, so they have no errors.</source>
      <translation>{names} 位于界限上，因此没有误差估计。</translation>
    </message>
    <message>
      <source>{names} sits at a default bound that keeps its meaning, so it has no error. The data may not hold this shape. A bound of your own replaces the default.|{names} sit at default bounds that keep their meaning, so they have no errors. The data may not hold this shape. Bounds of your own replace the defaults.</source>
      <translation>{names} 位于为保持其含义而设的默认界限上，因此没有误差估计。数据可能不具有这种形状。自行设定界限即可取代默认界限。</translation>
    </message>
    <message>
      <source>{name} (uncentred)</source>
      <translation>{name}（未中心化）</translation>
    </message>
    <message>
      <source>{name} has shape {shape}, but one value is needed for each of {count} rows.</source>
      <translation>{name} 的形状为 {shape}，但 {count} 行中每行都需要一个值。</translation>
    </message>
    <message>
      <source>{name} index {index} is out of range for {count} rows.</source>
      <translation>{name} 的索引 {index} 超出范围，共有 {count} 行。</translation>
    </message>
    <message>
      <source>{name} is missing or infinite in row {row}. Remove or correct that row.</source>
      <translation>{name} 在第 {row} 行缺失或为无穷大。请删除或更正该行。</translation>
    </message>
    <message>
      <source>{name} must be a boolean mask, or whole-number indices from 0.</source>
      <translation>{name} 必须是布尔掩码，或从 0 开始的整数索引。</translation>
    </message>
    <message>
      <source>{name} must hold real numbers only. Convert text and dates first.</source>
      <translation>{name} 只能包含实数。请先转换文本和日期。</translation>
    </message>
    <message>
      <source>{name} needs a finite number, not {value}.</source>
      <translation>{name} 须为有限的数，不能是 {value}。</translation>
    </message>
    <message>
      <source>{option} must be one of {choices}, not {value}.</source>
      <translation>{option} 须为 {choices} 之一，不能是 {value}。</translation>
    </message>
    <message>
      <source>{path} is an input of this work, and is never written over. Choose another name.</source>
      <translation>{path} 是当前工作的输入文件，不会被覆盖。请选择其他名称。</translation>
    </message>
    <message>
      <source>{rank} (tie)</source>
      <translation>{rank}（并列）</translation>
    </message>
    <message>
      <source>{text}</source>
      <translation>{text}</translation>
    </message>
    <message>
      <source>{text} is a function; write {text}(…).</source>
      <translation>{text} 是函数；请写成 {text}(…)。</translation>
    </message>
    <message>
      <source>{text} takes {count} argument.|{text} takes {count} arguments.</source>
      <translation>{text} 需要 {count} 个参数。</translation>
    </message>
    <message>
      <source>σ from {name}</source>
      <translation>σ 取自 {name}</translation>
    </message>
    <message>
      <source>σ is only relative</source>
      <translation>σ 仅为相对值</translation>
    </message>
    <message>
      <source>σ of x</source>
      <translation>x 的 σ</translation>
    </message>
    <message>
      <source>χ²</source>
      <translation>χ²</translation>
    </message>
    <message>
      <source>χ²/dof</source>
      <translation>χ²/自由度</translation>
    </message>
    <message>
      <source>χ²/dof is {ratio}: the points scatter less than their σ say, so the errors are too large. Check the σ, or treat σ as relative.</source>
      <translation>χ²/自由度为 {ratio}：数据点的离散程度小于 σ 所示，因此误差偏大。请检查 σ，或将 σ 视为相对值。</translation>
    </message>
    <message>
      <source>χ²/dof is {ratio}: the points scatter more than their σ allow, so the errors are too small. Check the model and the σ, or treat σ as relative.</source>
      <translation>χ²/自由度为 {ratio}：数据点的离散程度大于 σ 所允许，因此误差偏小。请检查模型和 σ，或将 σ 视为相对值。</translation>
    </message>
    <message>
      <source>“{name}” could be any of {names}. Give the full name or the position.</source>
      <translation>“{name}”可能指 {names} 中的任意一个。请给出全名或列号。</translation>
    </message>
    <message>
      <source>“{name}” has {count} different values; the limit is {most} series.</source>
      <translation>“{name}”有 {count} 个不同的值；系列数上限为 {most}。</translation>
    </message>
    <message>
      <source>“{name}” is already a library model or a formula. Choose another name.</source>
      <translation>“{name}”已是库中的模型或一个公式。请另取名称。</translation>
    </message>
    <message>
      <source>“{name}” is computed from other columns. Edit those instead.</source>
      <translation>“{name}”由其他列计算得出。请改为编辑那些列。</translation>
    </message>
    <message>
      <source>“{name}” read as minutes and seconds</source>
      <translation>“{name}”已读作分和秒</translation>
    </message>
    <message>
      <source>“{name}” read as ratios</source>
      <translation>“{name}”已读作比值</translation>
    </message>
    <message>
      <source>“{sigma}” is the σ of “{source}”, propagated to “{target}” to first order.</source>
      <translation>“{sigma}”是“{source}”的 σ，已按一阶近似传递到“{target}”。</translation>
    </message>
    <message>
      <source>“{text}” could mean two things. Write {decimal} or {whole}.</source>
      <translation>“{text}”有两种读法。请写成 {decimal} 或 {whole}。</translation>
    </message>
    <message>
      <source>“{text}” is no library model, and as a formula it has no {name}. Write one such as a*exp(-b*{name}).</source>
      <translation>“{text}”不是库中的模型，作为公式又不含 {name}。请写成如 a*exp(-b*{name}) 的形式。</translation>
    </message>
    <message>
      <source>“{text}” is not a clear date or time. Write it like {example}.</source>
      <translation>“{text}”不是明确的日期或时间。请写成 {example} 这样的形式。</translation>
    </message>
    <message>
      <source>“{text}” is not a number.</source>
      <translation>“{text}”不是数字。</translation>
    </message>
    <message>
      <source>“{text}” is not expected here.</source>
      <translation>此处不应出现“{text}”。</translation>
    </message>
    <message>
      <source>“{text}” would be read as one name. Did you mean {suggestion}?</source>
      <translation>“{text}”会被当作一个名称。您是指 {suggestion} 吗？</translation>
    </message>
  </context>
</TS>